# shellcheck shell=bash
# Keeps target/distribution, which the launcher runs, up to date. Source it after setup.sh.

BARTJ_DISTRIBUTION=$BARTJ_ROOT/target/distribution

# Runs before every command, so it is one find. A deleted file shows in its folder's time.
distribution_is_current() {
  local inputs=("$BARTJ_ROOT"/{src/main,src/build,native,bindings,scripts/lib,pom.xml,environment.yml})
  [[ -z $(find "${inputs[@]}" "$BARTJ_ENV/installed.yml" -newer "$BARTJ_DISTRIBUTION/built" -print -quit 2>&1) ]]
}

build_distribution() {
  use_environment
  distribution_is_current && return
  say "building (the first time takes a few minutes)"
  mvn --batch-mode --quiet --file "$BARTJ_ROOT/pom.xml" -Dmaven.test.skip package || die "the build failed"
}

use_distribution() {
  distribution_is_current && return
  # Standard input and output may be a pipe that carries an array.
  exclusively "distribution-$(cksum <<<"$BARTJ_ROOT" | tr -d ' ')" build_distribution </dev/null >&2
}

# write_startup_cache DISTRIBUTION: has a trial run record the classes that commands load.
write_startup_cache() {
  mkdir -p "$1/training"
  env -C "$1/training" -u BARTJ_JAVA_HOME "$1/bin/bartj" --write-startup-cache >"$1/startup.log" 2>&1 ||
    say "a trial run failed, and commands may start more slowly: see $1/startup.log"
  rm -rf "$1/training"
}
