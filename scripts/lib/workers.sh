# shellcheck shell=bash
# Gives a script resident workers of its own. Source it after setup.sh.

# Makes SCRATCH, a folder that is deleted on exit, when the workers end too.
use_private_workers() {
  SCRATCH=$(mktemp -d)
  export XDG_RUNTIME_DIR=$SCRATCH
  # Any build's program stops any other's workers.
  STOPPER=$BARTJ_ROOT/target/distribution/bin/bartj
  trap '[[ ! -x $STOPPER ]] || "$STOPPER" stop; rm -rf "$SCRATCH"' EXIT
}
