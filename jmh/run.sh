# shellcheck shell=bash

# run_benchmarks CLASS_PATH ARGUMENTS...: runs the comparison, or JMH.
run_benchmarks() {
  local java=(java -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    --add-exports=java.base/jdk.internal.module=ALL-UNNAMED -Djmh.ignoreLock=true -cp "$1")
  shift
  # A machine may pin OpenBLAS to old kernels or limit the threads. Every side gets the same.
  unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE OPENBLAS_NUM_THREADS OMP_NUM_THREADS BARTJ_NUM_THREADS
  export BARTJ_ROOT BARTJ_CACHE
  if [[ ${1:-} == jmh ]]; then
    "${java[@]}" org.openjdk.jmh.Main -foe true "${@:2}"
  else
    "${java[@]}" -XX:TieredStopAtLevel=1 io.github.bartj.jmh.Comparison "$@"
  fi
}
