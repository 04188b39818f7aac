# shellcheck shell=bash
# Unpacks Debian's packages into the cache folder, without root. Source it after setup.sh.

# unpack_debian_package NAME: leaves it, and what it needs beyond the machine's own packages, in BARTJ_CACHE/NAME.
unpack_debian_package() {
  local name=$1 work=$BARTJ_CACHE/$1-download package
  [[ -d $BARTJ_CACHE/$name ]] && return
  rm -rf "$work"
  mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$work/root"
  local apt=(apt-get -q -y -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache"
    -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
  say "downloading $name"
  if ! { "${apt[@]}" update && "${apt[@]}" install --reinstall --download-only --no-install-recommends "$name"; } >"$work/log" 2>&1; then
    say "apt could not download $name (see $work/log), so what needs it is skipped"
    return
  fi
  for package in "$work"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
  mv "$work/root" "$BARTJ_CACHE/$name"
  rm -rf "$work"
}

# Leaves the system's own OpenBLAS in BARTJ_CACHE/libopenblas0-pthread, if apt has it.
use_debian_openblas() { exclusively debian-openblas unpack_debian_package libopenblas0-pthread; }
