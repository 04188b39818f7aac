package io.github.bartj.cli;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A command in a resident worker cannot be told from one in a process of its own. */
class ResidentIT {
  /** A command that runs until it is stopped. In BART it has a draft of its output meanwhile. */
  private static final String ENDLESS =
      """
      endless=(bartj pics -d4 -S -l1 -r0.01 -i100000000 k maps out)
      in_bart=(env --default-signal=INT BARTJ_FAST_PATHS=off "${endless[@]}")
      has_draft() { compgen -G '.bartj-*' >/dev/null; }
      "$STOCK" ones 1 3 out; cp out.cfl old.cfl
      "$STOCK" phantom -x32 -s2 -k k; "$STOCK" phantom -x32 -S2 maps
      """;

  @RegisterExtension final Toolbox toolbox = new Toolbox(Path.of("target/distribution/bin/bartj"));

  private void check(String script) {
    toolbox.run(script).requireSuccess();
  }

  @Test
  void aCommandGetsItsCallersFolderUmaskAndEnvironment() {
    check(
        """
        same "$(bartj bitmask 0 1)" 3
        for folder in one 'zwei Ä'; do
          mkdir -p "$folder/scans"; cd "$folder"
          (umask 027; bartj phantom -x16 -s2 -k scans/k; bartj convert scans/k.cfl ./scans/../k.npy)
          same "$(stat -c %a scans/k.cfl k.npy | paste -sd ' ')" '640 640'
          bartj recon -q scans images; compgen -G 'images/k.*'
          cd ..
        done
        bartj ones 1 2 x; same "$(stat -c %a x.cfl)" "$(touch plain; stat -c %a plain)"

        BART_DEBUG_LEVEL=5 bartj scale 2 x y 2>&1 | grep 'time per slice'
        same "$(bartj scale 2 x y 2>&1)" ''
        BARTJ_EXPLAIN=on BARTJ_FAST_PATHS=off bartj nlinv -i1 one/scans/k y 2>&1 | grep 'paths are off'
        BARTJ_EXPLAIN=on bartj nlinv -i1 one/scans/k y 2>&1 | grep 'in the Java engine'
        same "$(BARTJ_MEMORY_LIMIT=1M status_of bartj zeros 1 1000000 big.npy)" 1
        same "$(BARTJ_NUM_THREADS=many status_of bartj version)" 1
        BARTJ_NUM_THREADS=5 bartj backends | grep '^Threads  *5$'
        bartj zeros 1 1000000 big.npy

        mkdir commands; printf '#!/bin/sh\\necho "$PWD $GREETING $1"; exit 7\\n' >commands/greet
        chmod +x commands/greet
        same "$(GREETING=hello bartj greet 'a b' || echo $?)" "$PWD hello a b"$'\\n7'
        count_is 1
        """);
  }

  @Test
  void aCommandGetsItsCallersDescriptors() {
    check(
        """
        "$STOCK" vec 1 2 x; "$STOCK" copy x x.ra; bartj convert x.cfl x.npy
        expected=$("$STOCK" show x)
        for number in 3 7 200; do
          ln -sf "/dev/fd/$number" in.ra; ln -sf "/dev/fd/$number" in.npy
          eval "exec $number<x.ra"; same "$(bartj show in.ra)" "$expected"
          eval "exec $number<x.npy"; same "$(bartj show in.npy)" "$expected"
          eval "exec $number<&-"; (($(status_of bartj show in.ra) != 0))
        done
        for number in 9 300; do
          eval "exec $number<."; same "$(bartj show /dev/fd/$number/x)" "$expected"
        done
        bartj copy x a.fifo & same "$(bartj show a.fifo)" "$expected"; wait $!
        bartj -l1 -e2 scale 2 x looped; bartj -p1 -e2 -t2 scale 2 x parallel; bartj scale 2 x plain
        cmp looped.cfl plain.cfl; cmp parallel.cfl plain.cfl
        bartj version <&- 2>&-
        """);
  }

  @Test
  void lostOutputIsAFailureThatTheNextCommandDoesNotInherit() {
    check(
        """
        "$STOCK" zeros 1 100000 x
        for resident in on off; do
          export BARTJ_RESIDENT=$resident
          for line in 'info x.cfl' 'bitmask 0 1' 'show x'; do
            same "$(bartj $line 2>errors >/dev/full || echo $?)" 1; grep 'standard output' errors
          done
          same "$( { bartj show x 2>errors || echo $? >&3; } 3>status | head -c1 >/dev/null; cat status errors)" 141
          bartj info missing.cfl 2>/dev/full || true
          same "$(bartj --explain bitmask 0 1 2>&1 | grep -v 'bitmask ran')" 3
        done
        """);
  }

  @Test
  void theStagesOfAPipeTakeAWorkerEachAndTheWarmestFewStay() {
    check(
        """
        bartj phantom -x16 -s2 x; bartj selftest >log; warmest=$(workers)
        # The first stage waits until all are running.
        mkfifo in.fifo; line='bartj scale 1 in.fifo -'
        for _ in {1..10}; do line+=' | bartj scale 2 - -'; done
        eval "$line | bartj scale 1 - ours" &
        eventually count_is 12
        bartj copy x in.fifo; wait $!
        "$STOCK" scale 1024 x theirs; cmp ours.cfl theirs.cfl
        eventually count_is 3
        bartj version; bartj version
        same "$(counts)" '5 1 1'; bartj backends | grep "process $warmest, commands run: 5"
        """);
  }

  @Test
  void sixteenCallersKeepTheirFoldersAndSettings() {
    check(
        """
        caller() {
          mkdir "$1"; cd "$1"; export BARTJ_NUM_THREADS=$1
          bartj vec "$1" x; bartj scale 2 x y.npy; bartj copy y.npy y
          "$STOCK" vec $((2 * $1)) expected; cmp y.cfl expected.cfl
          BARTJ_NUM_THREADS=${1}x bartj version 2>errors || grep "THREADS=${1}x" errors
        }
        for number in {1..16}; do (caller "$number") & callers+=($!); done
        for process in "${callers[@]}"; do wait "$process"; done
        (($(workers | wc -l) > 1))
        """);
  }

  @Test
  void theClientsEndStopsItsCommand() {
    check(
        ENDLESS
            + """
            stop_with() {
              worker=$(workers); kill "-$1" $!; status=0; wait $! || status=$?
              same $status $((128 + $(kill -l "$1")))
              [[ $1 != KILL ]] || eventually has_ended "$worker"
              cmp out.cfl old.cfl; same "$(has_draft || echo none)" none; count_is 0
              eventually has_ended "$worker"
            }
            for signal in INT KILL; do
              "${in_bart[@]}" 2>/dev/null & eventually has_draft; stop_with $signal
            done
            "${endless[@]}" 2>log & eventually test -s log; stop_with TERM

            is_suspended() { grep -q '^State:.T' "/proc/$(workers)/status"; }
            set -m; "${in_bart[@]}" 2>/dev/null & set +m; eventually has_draft
            kill -TSTP $!; eventually is_suspended
            kill -CONT $!; eventually eval '! is_suspended'
            kill -TSTP $!; eventually is_suspended; stop_with KILL
            """);
  }

  @Test
  void aWorkersDeathFailsOnlyItsCommand() {
    check(
        ENDLESS
            + """
            "${in_bart[@]}" 2>errors & eventually has_draft
            worker=$(workers); kill -9 "$worker"; status=0; wait $! || status=$?
            same $status 1; grep 'worker process ended' errors; cmp out.cfl old.cfl
            eventually has_ended "$worker"

            # Each of these finds a stale socket.
            same "$(bartj bitmask 0 1)" 3; same "$(counts)" 1
            worker=$(workers); kill -9 "$worker"; eventually has_ended "$worker"
            same "$(bartj bitmask 0 1)" 3; same "$(counts)" 1

            worker=$(workers); "$STOCK" ones 4 8 8 1 2 x
            same "$(status_of bartj fft -Z 3 x y)" "$(status_of "$STOCK" fft -Z 3 x y)"
            same "$(workers)" "$worker"
            same "$(status_of bartj lrmatrix -j 1 x y)" 139
            count_is 0; eventually has_ended "$worker"
            """);
  }

  @Test
  void anIdleWorkerHoldsNothingOfItsCallersAndThenEnds() {
    check(
        """
        "$STOCK" phantom -x32 -s2 -k k
        bartj nlinv -i1 k image.npy <k.cfl 5<k.hdr 2>log | cat
        worker=$(workers)
        same "$(readlink "/proc/$worker/cwd")" /
        same "$(ls -l "/proc/$worker/fd" | cat - "/proc/$worker/maps" | grep -e 'my toolbox' -e pipe:)" ''
        bartj stop
        worker=$(BARTJ_JAVA_OPTIONS=-Dbartj.idleSeconds=1 bartj backends --json | grep -oP '"process": \\K\\d+')
        eventually has_ended "$worker"; same "$(ls "$FOLDER")" ''
        """);
  }

  @Test
  void stopEndsIdleWorkersAtOnceAndBusyOnesAfterTheirCommand() {
    check(
        """
        "$STOCK" ones 1 2 x; mkfifo in.fifo
        bartj scale 1 in.fifo out & eventually eval '(($(workers) > 0)) 2>/dev/null'; busy=$(workers)
        bartj version; idle=$(workers | grep -vx "$busy")
        bartj stop; count_is 0; eventually has_ended "$idle"
        "$STOCK" copy x in.fifo; wait $!; cmp x.cfl out.cfl; eventually has_ended "$busy"
        """);
  }

  @Test
  void aCommandLineGivesTheSameBitsColdWarmAndAlone() {
    check(
        """
        "$STOCK" phantom -x32 -s4 -k k; "$STOCK" traj -r -x32 -y9 t; "$STOCK" phantom -s4 -t t radial
        compute() {
          mkdir -p "$1"
          bartj ecalib -m1 k "$1/maps"
          bartj pics -S -i10 -R W:3:0:0.01 -R T:3:0:0.01 k "$1/maps" "$1/cartesian"
          bartj pics -S -i10 -t t radial "$1/maps" "$1/gridded"
          bartj nlinv -i3 k "$1/nonlinear"
          bartj noise k "$1/noisy"
        } 2>>log
        BARTJ_RESIDENT=off compute alone; count_is 0
        compute first
        for _ in {1..20}; do compute later; done
        same "$(counts)" 105
        for file in alone/*.cfl; do cmp "$file" "first/${file#*/}"; cmp "$file" "later/${file#*/}"; done
        """);
  }

  @Test
  void kernelsThatAreCompiledEarlyAllocateNoVectors() {
    // With -Xbatch each is compiled at the first moment that the launcher's thresholds allow.
    check(
        """
        export BARTJ_NUM_THREADS=1 _JAVA_OPTIONS="-Xbatch -Xlog:gc:file=$XDG_RUNTIME_DIR/gc"
        "$STOCK" traj -r -x256 -y256 t; "$STOCK" ones 4 1 256 256 8 k
        collections() { for _ in 1 2 3; do bartj nufft -a t k image; done; grep -c Young ../gc; }
        cold=$(collections); warm=$(($(collections) - cold)); echo "$cold, then $warm"
        ((cold > 0 && warm <= 1))
        """);
  }

  @Test
  void tenThousandCommandsLeaveMemoryAndDescriptorsFlat() {
    check(
        """
        "$STOCK" phantom -x16 -s2 -k k; "$STOCK" phantom -x16 -S2 maps
        hundreds() {
          for ((round = 0; round < $1; round++)); do
            for _ in {1..84}; do bartj bitmask 0 1; done
            for _ in 1 2; do bartj fft 3 k x; bartj scale 2 k x.npy; bartj pics -i1 k maps x; done
            for _ in 1 2; do
              for line in 'fft -Z' 'show missing' 'slice 0 99 k x' 'pics k missing x' 'show missing.npy'; do
                if bartj $line; then false; fi
              done
            done
          done >/dev/null 2>&1
        }
        kilobytes() { awk -v name="$1:" '$1 == name { print $2 }' "/proc/$worker/status"; }
        ticks() { awk '{ print $14 + $15 }' "/proc/$worker/stat"; }
        # It has settled when it uses no processor time for longer than it waits before tidying up.
        is_still() { local before; before=$(ticks); sleep 3.5; (($(ticks) - before <= 1)); }
        held() { echo "$(ls "/proc/$worker/fd" | wc -l) descriptors"; }

        hundreds 20; worker=$(workers); eventually is_still
        early=$(kilobytes RssAnon) descriptors=$(held)
        hundreds 80; eventually is_still
        echo "$early kB, then $(kilobytes RssAnon) kB, of $(kilobytes VmRSS) kB"
        same "$(counts)" 10000; same "$(held)" "$descriptors"
        (($(kilobytes RssAnon) - early < 16000 && $(kilobytes VmRSS) < 390000))
        """);
  }
}
