# shellcheck shell=bash
# Builds the bart executables that tests and benchmarks compare with. Source it after setup.sh.

PEER_ENV=$BARTJ_CACHE/peer-env

# build_peer NAME OPT: builds BART with its own Makefile into $BARTJ_CACHE/peers/NAME/bart.
build_peer() {
  local folder=$BARTJ_CACHE/peers/$1 opt=$2 tools=$BARTJ_ENV/bin/x86_64-conda-linux-gnu
  local recipe
  # The compiler expands -march=native, so a cache that moves to another processor is rebuilt.
  # shellcheck disable=SC2086 # opt is a list of flags
  recipe=$({ "$tools-gcc" $opt -dM -E -x c /dev/null | sort && echo "$opt" && cat "$PEER_ENV/installed.yml"; } | sha256sum)
  [[ -x $folder/bart && $(<"$folder/recipe") == "$recipe" ]] && return
  say "building the $1 bart executable"
  rm -rf "$folder"
  mkdir -p "$folder/save/fftw"
  cp -R "$BART_TREE" "$folder/build"
  env -u CFLAGS -u CPPFLAGS -u CXXFLAGS -u LDFLAGS \
    make -C "$folder/build" -j "$(nproc)" bart OPENBLAS=1 FORTRAN=0 OPT="$opt" AR_LOCK_NEEDED=0 \
    CC="$tools-gcc" AR="$tools-ar" BLAS_BASE="$PEER_ENV" FFTW_BASE="$PEER_ENV" \
    LINKER="$tools-gcc -Wl,-z,execstack -Wl,-rpath,$PEER_ENV/lib" >"$folder/log" 2>&1 ||
    die "the $1 bart executable did not build: see $folder/log"
  echo "$recipe" >"$folder/recipe"
  mv "$folder/build/bart" "$folder/bart"
  rm -rf "$folder/build"
}

use_peer() {
  use_environment
  use_bart_source
  exclusively peer-env conda_install "$PEER_ENV" "$BARTJ_ROOT/scripts/lib/peers.yml"
  exclusively "peer-$1" build_peer "$@"
}

# BART as its documentation builds it.
use_stock_bart() { use_peer stock -O2; }

# BART built for this processor, or for the level that bartj is held to.
use_tuned_bart() { use_peer "tuned${BARTJ_SIMD:+-$BARTJ_SIMD}" "-O3 -march=${BARTJ_SIMD:-native} -fcx-limited-range -fno-math-errno"; }
