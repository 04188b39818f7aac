# shellcheck shell=bash
# Starts the JVM, for the checkout's launcher and for an installed one.

# The JVM writes its own notices to standard output unless told otherwise, and that may be a pipe.
JVM_FLAGS=(-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable "-Xlog:all=warning,aot*=off,cds*=off:stderr")
# What the launcher jar's manifest grants, for programs that are started another way.
LIBRARY_FLAGS=(--enable-native-access=ALL-UNNAMED --add-exports=java.base/jdk.internal.module=ALL-UNNAMED)
# For a process that runs one command. Vector code is slow until C2 has compiled it, so C2 gets it
# early, on several threads, without compiling most loops twice and without unrolling them. Until
# then each vector is garbage, which a small young generation keeps in the processor's cache.
ONE_SHOT_FLAGS=(-XX:CompileCommand=quiet "-XX:CompileCommand=CompileThresholdScaling,io.github.bartj.internal.simd.*::*,0.05"
  -XX:CICompilerCount=4 -XX:-UseDynamicNumberOfCompilerThreads -XX:Tier4MinInvocationThreshold=60
  -XX:Tier4BackEdgeThreshold=400000 -XX:LoopUnrollLimit=0 -XX:LoopOptsCount=8 -Xmn8m)

require_java() {
  local home=$1 pattern='JAVA_VERSION="([0-9]+)([^"]*)"' problem
  if [[ ! -x $home/bin/java || ! -r $home/release ]]; then
    problem="there is no Java in $home"
  elif [[ $(<"$home/release") =~ $pattern ]] && ((BASH_REMATCH[1] < 25)); then
    problem="$home is Java ${BASH_REMATCH[1]}${BASH_REMATCH[2]}"
  else
    return 0
  fi
  echo "bartj: Java 25 or later is needed, but $problem. Set BARTJ_JAVA_HOME to a newer one." >&2
  exit 1
}

# write_startup_cache DISTRIBUTION JAVA_HOME: records the classes that a run loads, ready linked.
# It avoids -jar, and with it the vector module, whose classes the cache cannot hold.
# Method profiles are left out: replaying them slows every start, and they do not reach the kernels.
write_startup_cache() {
  mkdir -p "$1/training"
  env -C "$1/training" LC_ALL=C.UTF-8 "$2/bin/java" "${JVM_FLAGS[@]}" "-XX:AOTCacheOutput=$1/startup.aot" \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    -cp "$1/lib/launcher.jar" io.github.bartj.cli.command.StartupTraining >"$1/startup.log" 2>&1 ||
    echo "bartj: a trial run failed, and commands may start more slowly: see $1/startup.log" >&2
  rm -rf "$1/training"
}

# launch DISTRIBUTION JAVA_HOME ARGUMENTS...: replaces this process.
launch() {
  local distribution=$1 home=${BARTJ_JAVA_HOME:-$2} name=${0##*/} options
  local jar=$distribution/lib/launcher.jar
  shift 2
  [[ $name == bart || $name == bartj* ]] || set -- "$name" "$@"
  require_java "$home"
  read -ra options <<<"${BARTJ_JAVA_OPTIONS:-}"
  # The JVM decodes arguments and file names by the locale, and loses accents under a plain C one.
  export LC_ALL=C.UTF-8
  case ${1:-} in
  java)
    shift
    (($#)) || { echo "Usage: bartj java FILE.java [ARGUMENTS...]" >&2 && exit 2; }
    [[ $1 != *.java || -f $1 ]] || { echo "bartj: $1: no such file" >&2 && exit 1; }
    exec "$home/bin/java" "${JVM_FLAGS[@]}" "${LIBRARY_FLAGS[@]}" "${options[@]}" -cp "$distribution/lib/*" "$@"
    ;;
  shell)
    shift
    options=("${LIBRARY_FLAGS[@]}" "${options[@]}")
    exec "$home/bin/jshell" "${options[@]/#/-R}" --class-path "$distribution/lib/*" \
      --startup DEFAULT --startup "$distribution/imports.jsh" "$@"
    ;;
  *)
    exec "$home/bin/java" "${JVM_FLAGS[@]}" "${ONE_SHOT_FLAGS[@]}" "-XX:AOTCache=$distribution/startup.aot" \
      "${options[@]}" -jar "$jar" "$@"
    ;;
  esac
}
