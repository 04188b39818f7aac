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

# Leaves undersampled k-space in `kspace`, and the image of the whole in `truth`.
prepare_scan() {
  local brain=$BARTJ_ROOT/../shared/data/brain
  if [[ -d $brain ]]; then
    "$BART" copy "$brain/full" full
    "$BART" copy "$brain/und2x2" kspace
  else
    say "skipped: the measured brain is not in $brain, so a phantom stands in"
    "$BART" phantom -x96 -s8 -k full
    "$BART" upat -Y96 -Z1 -y2 -z1 -c12 pattern
    "$BART" fmac full pattern kspace
  fi
  "$BART" fft -iu 7 full coils
  "$BART" rss 8 coils truth
}

# bare COMMAND...: runs it with next to no environment.
bare() { env -i PATH=/usr/bin:/bin HOME="$WORK/home" XDG_RUNTIME_DIR="$XDG_RUNTIME_DIR" "$@"; }

# reconstructs COMMAND...: the command, given two files and no environment, gives a good image.
reconstructs() {
  rm -f image.*
  bare "$@" kspace.cfl image.cfl &&
    "$BART" cabs image magnitude && "$BART" nrmse -t 0.08 truth magnitude
}
