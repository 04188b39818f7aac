# shellcheck shell=bash
# Installs what the build needs into the cache folder, without root. Source it; it runs nothing.

BARTJ_ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BARTJ_CACHE=${BARTJ_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bartj}
BARTJ_ENV=$BARTJ_CACHE/env
BART_ARCHIVE=bart_1.0.00.orig.tar.gz
BART_SHA256=05eb050759436cb183d8c576a88967ad9d3a987270e68dcdb78663ba4d7ef1e0
BART_TREE=$BARTJ_CACHE/bart-1.0.00
export BARTJ_CACHE

say() { printf 'bartj: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

# Runs a command while no other process runs one under the same name.
exclusively() {
  local name=$1
  shift
  mkdir -p "$BARTJ_CACHE"
  (
    flock 9
    "$@"
  ) 9>"$BARTJ_CACHE/$name.lock"
}

# conda_install PREFIX FILE: makes PREFIX match an environment file, unless it already does.
conda_install() {
  local prefix=$1 file=$2 client
  cmp -s "$file" "$prefix/installed.yml" && return
  client=$(type -P micromamba mamba conda | head -n 1) || true
  [[ -n $client ]] || die "no conda client found: install micromamba, mamba or conda"
  say "installing ${file##*/} into $prefix"
  rm -rf "$prefix"
  CONDA_PKGS_DIRS=$BARTJ_CACHE/packages CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$client" env create --prefix "$prefix" --file "$file" >&2 || die "$client could not install $file"
  cp "$file" "$prefix/installed.yml"
}

# Installs the toolchain and puts it first on PATH.
use_environment() {
  exclusively env conda_install "$BARTJ_ENV" "$BARTJ_ROOT/environment.yml"
  export JAVA_HOME=$BARTJ_ENV/lib/jvm
  export PATH=$JAVA_HOME/bin:$BARTJ_ENV/bin:$PATH
  # conda's JDK ignores the system's certificates, which an institution's proxy depends on.
  local certificates=/etc/ssl/certs/java/cacerts
  if [[ -r $certificates && ${MAVEN_OPTS:-} != *trustStore* ]]; then
    export MAVEN_OPTS="${MAVEN_OPTS:-} -Djavax.net.ssl.trustStore=$certificates"
  fi
}

# Downloads Debian's source package into a folder, from the first configured mirror that has it.
download_bart() {
  local folder=$1 mirror
  command -v apt-get >/dev/null || die "apt-get not found: install apt, or set BART_SOURCE to a copy of $BART_ARCHIVE"
  mkdir -p "$folder/lists/partial" "$folder/cache/archives/partial"
  local apt=(apt-get -q -o "Dir::Etc::sourcelist=$folder/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::lists=$folder/lists" -o "Dir::Cache=$folder/cache" -o APT::Sandbox::User="$(id -un)")
  # shellcheck disable=SC2016 # apt expands the field
  for mirror in $(apt-get indextargets --no-release-info --format '$(REPO_URI)' | awk '!seen[$0]++'); do
    # An older system lacks the newer release's key. The checksum vouches for the archive instead.
    echo "deb-src [trusted=yes] $mirror forky main" >"$folder/sources.list"
    (cd "$folder" && "${apt[@]}" update && "${apt[@]}" source --download-only bart) >>"$folder/log" 2>&1 || continue
    [[ -f $folder/$BART_ARCHIVE ]] && return
  done
  die "no configured apt mirror has $BART_ARCHIVE (see $folder/log): add a Debian mirror, or set BART_SOURCE to a copy"
}

unpack_bart() {
  [[ -d $BART_TREE ]] && return
  local work=$BARTJ_CACHE/bart-download
  local archive=${BART_SOURCE:-$work/$BART_ARCHIVE}
  rm -rf "$work"
  mkdir -p "$work"
  if [[ -z ${BART_SOURCE:-} ]]; then
    say "downloading BART's source"
    download_bart "$work"
  fi
  [[ -f $archive ]] || die "BART_SOURCE must name a copy of $BART_ARCHIVE, but $archive is not a file"
  [[ $(sha256sum <"$archive") == "$BART_SHA256"* ]] || die "$archive does not have the SHA-256 of $BART_ARCHIVE"
  tar -xzf "$archive" -C "$work"
  mv "$work/${BART_TREE##*/}" "$BART_TREE"
  rm -rf "$work"
}

# Leaves BART's verified source, unedited, in BART_TREE.
use_bart_source() { exclusively bart-source unpack_bart; }
