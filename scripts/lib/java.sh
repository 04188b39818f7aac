# shellcheck shell=bash
# Makes a Java that holds only what bartj uses, and needs only glibc. Source it after setup.sh.

JAVA_BASE_LIBRARIES=(java jimage jli jsvml management net nio simdsort syslookup verify zip)

# trim_java FOLDER MODULES [LIBRARY...]: the modules are separated by commas, and the libraries are the JDK's own.
trim_java() {
  local jvm=$1 modules=$2 unpacked=$1.modules library
  shift 2
  # conda's JDK has no jmods, so jlink gets the modules out of its image, less what an earlier link has added to them.
  jimage extract --dir "$unpacked" --include "regex:/(${modules//,/|})/.*" "$JAVA_HOME/lib/modules"
  rm "$unpacked"/java.base/jdk/internal/module/SystemModules\$*
  LC_ALL=C sed -i s/ModuleHashes/UnusedHashes/ "$unpacked/java.base/module-info.class"
  jlink --module-path "$unpacked" --add-modules "$modules" --disable-plugin generate-jli-classes --output "$jvm" >&2
  rm -r "$unpacked"
  copy_from_jdk "$jvm" bin/java conf legal/java.base lib/{classlist,jspawnhelper,jvm.cfg,tzdb.dat,server/libjvm.so}
  for library in "${JAVA_BASE_LIBRARIES[@]}" "$@"; do
    copy_from_jdk "$jvm" "lib/lib$library.so"
    ldd "$JAVA_HOME/lib/lib$library.so"
  done | sed -n "s|.* => \($JAVA_HOME/lib/\.\./\.\./.*\) (.*|\1|p" | sed 's|.*/||' | sort -u | while read -r library; do
    # Java's programs and libraries look in this folder too.
    "$BARTJ_ENV/bin/x86_64-conda-linux-gnu-strip" -o "$jvm/lib/$library" "$BARTJ_ENV/lib/$library"
    copy_licence "$jvm" "lib/$library"
  done
}

# copy_from_jdk FOLDER PATH...
copy_from_jdk() { (cd "$JAVA_HOME" && cp -RL --no-preserve=ownership --parents "${@:2}" "$1"); }

# copy_licence FOLDER FILE: keeps the terms of the conda package that installed a file.
copy_licence() {
  local record package
  record=$(grep -lF "\"$2\"" "$BARTJ_ENV"/conda-meta/*.json | head -n 1)
  package=$(sed -n 's/^ *"extracted_package_dir": "\(.*\)",\?$/\1/p' "$record")
  mkdir -p "$1/legal/${package##*/}"
  sed -n 's/^ *"license": "\(.*\)",\?$/\1/p' "$record" >"$1/legal/${package##*/}/SPDX"
  [[ ! -d $package/info/licenses ]] || cp -RL "$package/info/licenses/." "$1/legal/${package##*/}"
}

build_users_java() {
  [[ -d $USERS_JAVA ]] && return
  say "trimming Java"
  local jvm=$USERS_JAVA.work
  local runtime=java.base,java.datatransfer,java.desktop,java.logging,java.management,java.prefs,java.sql,java.transaction.xa
  local more=java.xml,jdk.charsets,jdk.incubator.vector,jdk.management,jdk.net,jdk.unsupported,jdk.zipfs
  local tools=java.compiler,jdk.attach,jdk.compiler,jdk.internal.ed,jdk.internal.jvmstat,jdk.internal.le,jdk.internal.md
  rm -rf "$BARTJ_CACHE"/java-*/
  trim_java "$jvm" "$runtime,$more,$tools,jdk.internal.opt,jdk.jdi,jdk.jdwp.agent,jdk.jshell" \
    attach awt awt_headless dt_socket extnet fontmanager javajpeg jdwp lcms management_ext mlib_image prefs
  copy_from_jdk "$jvm" bin/jshell legal/java.desktop lib/psfont{.properties.ja,j2d.properties}
  # One font lets plots have labels on a machine that has none.
  install -D -m 644 "$BARTJ_ENV/fonts/DejaVuSans.ttf" "$jvm/lib/fonts/DejaVuSans.ttf"
  copy_licence "$jvm" fonts/DejaVuSans.ttf
  # shellcheck disable=SC2016 # Java expands it
  printf '%s\n' version=1 sequence.allfonts=default 'allfonts.default=DejaVu Sans' \
    'filename.DejaVu_Sans=$JRE_LIB_FONTS/DejaVuSans.ttf' >"$jvm/lib/fontconfig.properties"
  "$jvm/bin/java" -Xshare:dump >/dev/null
  chmod -R u+w "$jvm"
  mv "$jvm" "$USERS_JAVA"
}

# assemble_program FOLDER: bin/bartj with all that it needs, and no link. Source distribution.sh too.
assemble_program() {
  use_distribution
  use_environment
  USERS_JAVA=$BARTJ_CACHE/java-$(cat "${BASH_SOURCE[0]}" "$JAVA_HOME/release" | cksum | cut -d ' ' -f 1)
  exclusively java build_users_java
  mkdir -p "$1"
  cp -R "$BARTJ_DISTRIBUTION"/{bin,lib,imports.jsh} "$BARTJ_ROOT"/{LICENSE,THIRD-PARTY.md,licenses} "$1"
  cp -Rp "$USERS_JAVA" "$1/jvm"
}

# add_javadoc FOLDER: the reference of the Java API, from FOLDER/javadoc/index.html.
add_javadoc() {
  local jar=("$BARTJ_DISTRIBUTION"/lib/bartj-*.jar) pages
  pages=$BARTJ_ROOT/target/$(basename "${jar[0]}" .jar)-javadoc.jar
  if [[ ! $pages -nt ${jar[0]} ]]; then
    mvn --batch-mode --quiet --file "$BARTJ_ROOT/pom.xml" build-helper:add-source@generated-tools \
      build-helper:add-source@default javadoc:jar >&2 || die "the Javadoc did not build"
  fi
  mkdir "$1/javadoc"
  (cd "$1/javadoc" && jar --extract --file "$pages")
}
