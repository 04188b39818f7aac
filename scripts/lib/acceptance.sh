# shellcheck shell=bash
# What the end-to-end checks share. Source it after setup.sh and peers.sh.

# shellcheck source=scripts/lib/workers.sh
source "$BARTJ_ROOT/scripts/lib/workers.sh"

# Makes WORK, a folder that is deleted on exit, and BART, the executable that judges results.
begin_checks() {
  use_stock_bart
  # shellcheck disable=SC2034 # the checks use it
  BART=$BARTJ_CACHE/peers/stock/bart
  use_private_workers
  WORK=$SCRATCH
}

# Makes mvn write to a repository in the cache, and only read the user's own.
use_private_repository() {
  REPOSITORY=$BARTJ_CACHE/test-repository
  rm -rf "$REPOSITORY/io/github/bartj"
  export MAVEN_ARGS="${MAVEN_ARGS:-} --batch-mode --quiet -Dmaven.repo.local=$REPOSITORY -Dmaven.repo.local.tail=$HOME/.m2/repository"
}

# check DESCRIPTION COMMAND...: runs the command, and shows its output only if it fails.
check() {
  local description=$1 status=0
  shift
  "$@" >"$WORK/output" 2>&1 || status=$?
  ((status == 0)) || { cat "$WORK/output" >&2 && die "FAILED: $description"; }
  say "ok: $description"
}
