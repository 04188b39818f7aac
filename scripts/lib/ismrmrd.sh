# shellcheck shell=bash
# Unpacks Debian's ismrmrd-tools into the cache folder, without root. Source it after setup.sh.

unpack_ismrmrd_tools() {
  local tools=$BARTJ_CACHE/ismrmrd-tools work=$BARTJ_CACHE/ismrmrd-download package
  [[ -d $tools ]] && return
  rm -rf "$work"
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
  local apt=(apt-get -q -y -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
  say "downloading ismrmrd-tools"
  if ! { "${apt[@]}" update && "${apt[@]}" install --reinstall --download-only --no-install-recommends ismrmrd-tools; } >"$work/log" 2>&1; then
    say "apt could not download ismrmrd-tools (see $work/log), so what needs them is skipped"
    return
  fi
  for package in "$work"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  cat >"$work/root/generate" <<'SCRIPT'
#!/bin/sh
root=$(dirname "$0")
LD_LIBRARY_PATH=$root/usr/lib/$(uname -m)-linux-gnu exec "$root/usr/bin/ismrmrd_generate_cartesian_shepp_logan" "$@"
SCRIPT
  chmod +x "$work/root/generate"
  mv "$work/root" "$tools"
  rm -rf "$work"
}

# Leaves the phantom generator in BARTJ_CACHE/ismrmrd-tools/generate, if apt has it.
use_ismrmrd_tools() { exclusively ismrmrd-tools unpack_ismrmrd_tools; }
