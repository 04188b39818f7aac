package io.github.bartj.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may use a resident worker, and what happens when there can be none. */
class ResidentSharingIT {
  /** The command's caller does not get the first worker, and gets one of its own. */
  private static final String APART =
      """
      bartj version
      apart() {
        before=$(workers | wc -l)
        same "$("$@" bitmask 0 1)" 3; count_is $((before + 1)); same "$(counts | cut -c1)" 1
      }
      """;

  @RegisterExtension final Toolbox toolbox = new Toolbox(Path.of("target/distribution/bin/bartj"));

  private void check(String script) {
    toolbox.run(script).requireSuccess();
  }

  @Test
  void anotherShareOfTheMachineGetsAnotherWorker() {
    check(
        APART
            + """
            apart nice bartj
            apart prlimit --nofile=900 bartj
            if (($(nproc) > 1)); then
              apart taskset -c "$(taskset -cp $$ | sed 's/.*[ ,-]//')" bartj
            fi
            """);
  }

  @Test
  void otherGroupsAndNamespacesGetAnotherWorker() {
    assumeTrue(toolbox.run("unshare --uts setpriv --groups 54321 true").status() == 0, "not root");
    check(APART + "apart setpriv --groups 54321 bartj; apart unshare --uts bartj");
  }

  @Test
  void aSettingThatIsReadOnceGetsAnotherWorker() {
    check(
        APART
            + """
            apart env BARTJ_FFT_LIBRARY=builtin bartj
            mkdir a b
            apart env -C a BARTJ_LIBRARY_PATH=lib bartj
            apart env -C b BARTJ_LIBRARY_PATH=lib bartj
            """);
  }

  @Test
  void aWorkerTurnsAnotherBuildAway() {
    check(
        """
        mkdir other; root=$(readlink bartj); cp -R "${root%/bin/*}"/{bin,lib,jvm} other
        other/bin/bartj version; theirs=$(basename "$FOLDER"/*.socket .socket); bartj stop
        bartj version; ours=$(basename "$FOLDER"/*.socket .socket)
        for kind in socket record; do mv "$FOLDER/$ours.$kind" "$FOLDER/$theirs.$kind"; done
        same "$(other/bin/bartj bitmask 0 1)" 3
        same "$(counts)" '1 1'
        """);
  }

  @Test
  void aWorkerAndAClientTurnAnotherUserAway() {
    assumeTrue(Toolbox.user() == 0, "only root can act as another user");
    check(
        """
        bartj version; same "$(stat -c %a "$FOLDER")" 700
        stranger=(setpriv --reuid 54321 --regid 54321 --clear-groups)
        chmod 755 .

        # With the folder's protection gone, the worker still ignores a request to stop.
        chmod 755 "$FOLDER"; chmod 777 "$FOLDER"/*.socket
        (cd "$FOLDER"; "${stranger[@]}" perl -MIO::Socket::UNIX -e \\
          '$SIG{PIPE} = "IGNORE"; $s = IO::Socket::UNIX->new(shift) or die; print $s pack("l", 2); <$s>' *.socket)
        chmod 700 "$FOLDER"; bartj version; same "$(counts)" 2

        # A client says nothing to another user's socket, even in its own folder.
        name=$(basename "$FOLDER"/*.socket .socket); bartj stop
        mkdir -m 777 open
        "${stranger[@]}" perl -MIO::Socket::UNIX -e '$l = IO::Socket::UNIX->new(Local => "open/s", Listen => 1) or die;
          mkdir "open/ready"; $s = $l->accept; print length(<$s>) + 0' >heard &
        eventually test -d open/ready; mv open/s "$FOLDER/$name.socket"; touch "$FOLDER/$name.record"
        same "$(bartj bitmask 0 1)" 3; wait $!; same "$(cat heard)" 0
        """);
  }

  @Test
  void aWorkerListensOnNoNetworkPort() {
    check(
        """
        bartj version; cd "/proc/$(workers)"
        for socket in $(readlink fd/* | sed -n 's/^socket:.\\([0-9]*\\).$/\\1/p' | sort -u); do
          grep -w "$socket" net/unix; found=yes
        done
        same "$found" yes
        """);
  }

  @Test
  void aReadOnlyHomeWillDo() {
    // Nobody can write below /proc, not even root.
    check(
        """
        export BARTJ_JAVA_OPTIONS="-Duser.home=/proc/sys -Djava.io.tmpdir=$XDG_RUNTIME_DIR"
        same "$(env -u BARTJ_CACHE -u XDG_CACHE_HOME HOME=/proc/sys bartj bitmask 0 1)" 3
        same "$(counts)" 1
        """);
  }

  @Test
  void aCommandRunsInAProcessOfItsOwnIfNoWorkerCan() {
    check(
        """
        alone() { same "$("$@" bartj bitmask 0 1 2>&1)" 3; count_is 0; }
        alone env BARTJ_RESIDENT=off
        alone env BARTJ_JAVA_OPTIONS=-Xlog:gc:file=gc.log; test -s gc.log
        alone prlimit --cpu=1000
        mkdir -m 755 "$FOLDER"; alone env; chmod 700 "$FOLDER"

        root=$(readlink bartj); java=${root%/bin/*}/jvm
        mkdir -p failing/bin; cp "$java/release" failing
        printf '#!/bin/bash\\n[[ $* != *resident-worker* ]] && exec %q "$@"\\n' "$java/bin/java" >failing/bin/java
        chmod +x failing/bin/java; alone env BARTJ_JAVA_HOME=failing

        same "$(BARTJ_RESIDENT=no status_of bartj version)" 1; grep 'the choices are on, off' errors
        """);
  }
}
