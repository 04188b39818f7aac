# shellcheck shell=bash
# Unpacks Debian's ismrmrd-tools into the cache folder, without root. Source it after setup.sh.

# shellcheck source=scripts/lib/debian.sh
source "$BARTJ_ROOT/scripts/lib/debian.sh"

unpack_ismrmrd_tools() {
  local tools=$BARTJ_CACHE/ismrmrd-tools
  unpack_debian_package ismrmrd-tools
  [[ -d $tools && ! -x $tools/generate ]] || return 0
  cat >"$tools/generate" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$0")
LD_LIBRARY_PATH=$root/usr/lib/$(uname -m)-linux-gnu exec "$root/usr/bin/ismrmrd_generate_cartesian_shepp_logan" "$@"
SCRIPT
  chmod +x "$tools/generate"
}

# Leaves the phantom generator in BARTJ_CACHE/ismrmrd-tools/generate, if apt has it.
use_ismrmrd_tools() { exclusively ismrmrd-tools unpack_ismrmrd_tools; }
