package io.github.bartj.bart;

import static io.github.bartj.bart.Probes.ENDLESS;
import static io.github.bartj.bart.Probes.await;
import static io.github.bartj.bart.Probes.failure;
import static io.github.bartj.bart.Probes.knownResult;
import static io.github.bartj.bart.Probes.namesIn;
import static io.github.bartj.bart.Probes.status;
import static io.github.bartj.bart.Probes.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.testing.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each way in which BART, written as a program, would end, hang or change its process. */
@ExtendWith(Forked.class)
class ContainmentTest {
  private final ComplexArray data = ComplexArray.random(Shape.of(16, 16, 1, 3), 1);

  @Test
  void exitsAndAbortsEndOnlyTheCommand() {
    float[] known = knownResult();
    for (String line :
        List.of("pics -h", "pics --interface", "pics -R h", "pics --nufft-conf h", "calc -L")) {
      assertThat(Bart.run(line).text()).as(line).isNotBlank();
    }
    assertThat(failure("resize 0 0 {} {out}", data).status()).isEqualTo(134);
    assertThat(failure("nosuchcommand")).hasMessageContaining("Unknown bart command");
    assertThat(failure("-d version")).hasMessageContaining("would stop the whole JVM");
    assertThat(failure("show -")).hasMessageContaining("only on the command line");
    // These two are raised inside critical sections, which the next command needs.
    assertThat(failure("fft --bogus 1 {} {out}", data)).hasMessageContaining("bogus");
    assertThat(failure("fft 1 missing {out}")).hasMessageContaining("missing");
    // The fourth slice is the second OpenMP worker's.
    assertThat(failure("-p 8 -e 4 -t 2 fft 1 {} {out}", data)).hasMessageContaining("out of range");
    assertThat(failure("morphop -e 3 {}", data)).hasMessageContaining("output that was left out");
    assertThat(failure("mobafit -T {} {}", ComplexArray.ones(Shape.of(1)), data))
        .hasMessageContaining("output that was left out");
    assertThat(knownResult()).isEqualTo(known);
  }

  @Test
  void crashesEndOnlyTheCommandAndTheJvmKeepsItsSignals() throws IOException {
    float[] known = knownResult();
    List<String> signals = List.of(status("SigCgt"), status("SigIgn"));
    assertThat(failure("upat -z 0 {out}")).hasMessageContaining("divided an integer by zero");
    assertThat(failure("-p 8192 -e 2 -t 2 upat -z 0 {out}").status()).isEqualTo(136);
    assertThat(failure("whiten -o {} {} {} {out} {out}", data, data, data).status()).isPositive();
    // This writes past a local array, all the way up the stack.
    assertThat(failure("lrmatrix -j 1 {} {out}", data)).hasMessageContaining("invalid address");
    // These two install handlers, for SIGSEGV and for SIGPIPE.
    values("--delayed-md pics -i1 {} {} {out}", data, data);
    Bart.run("tee -n -i {} {out}", data).close();

    assertThat(List.of(status("SigCgt"), status("SigIgn"))).isEqualTo(signals);
    assertThatThrownBy(ContainmentTest::recurse).isInstanceOf(StackOverflowError.class);
    assertThat(knownResult()).isEqualTo(known);
    assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
        .anyMatch(line -> line.contains(" rw-p ") && line.endsWith("[stack]"));
  }

  @SuppressWarnings("InfiniteRecursion") // The JVM detects the overflow by a SIGSEGV.
  private static int recurse() {
    return recurse() + 1;
  }

  @Test
  void noStateOutlivesACommand() throws Exception {
    Settings.THREADS.set(1);
    ComplexArray trajectory = Bart.run("traj -r -x16 -y9 {out}").output();
    String nufft = "nufft {} {} {out}";
    float[] first = values(nufft, trajectory, data);
    assertThat(values("nufft -w4 -o1.5 {} {} {out}", trajectory, data)).isNotEqualTo(first);
    assertThat(failure("nufft -Pg {} {} {out}", trajectory, data)).hasMessageContaining("GPU");
    values("-l 8 -e 3 fft 1 {} {out}", data);
    values("--md-loop-dims 3 pics -i1 {} {} {out}", data, data);
    assertThat(values(nufft, trajectory, data)).isEqualTo(first);

    // These iterate from whatever their output holds, and get a block that was used before.
    ComplexArray image = ComplexArray.random(Shape.of(130, 130), 2);
    float[] denoised = values("rof 1 3 {} {out}", image);
    values("scale 1e30 {} {out}", image);
    assertThat(values("rof 1 3 {} {out}", image)).isEqualTo(denoised);

    // OpenMP's workers inherit the name of the thread that starts them.
    int named = 0;
    for (String task : namesIn("/proc/self/task")) {
      named += Files.readString(Path.of("/proc/self/task", task, "comm")).equals("bart\n") ? 1 : 0;
    }
    assertThat(named).as("BART's threads").isOne();
  }

  @Test
  void largeLocalArraysFitOnAVirtualThread() throws Exception {
    Settings.THREADS.set(1);
    ComplexArray noise = ComplexArray.random(Shape.of(12, 12, 1, 32), 3);
    FutureTask<String> task = new FutureTask<>(() -> Bart.run("estvar -k4 -r6 {}", noise).text());
    Thread.startVirtualThread(task);
    assertThat(task.get()).contains("Estimated noise variance");
  }

  @Test
  void messagesGoToTheLogger() {
    List<String> records = new ArrayList<>();
    Logger logger = Logger.getLogger("io.github.bartj.bart");
    logger.setLevel(Level.FINE);
    logger.setFilter(record -> !records.add(record.getLevel() + " " + record.getMessage()));
    values("pics -i1 {} {} {out}", data, data);
    values("cc {} {out}", data);
    assertThat(records)
        .contains("FINE Size: 256 Samples: 256 Acc: 1.00")
        .contains("WARNING Use -M to output compression matrix.");
  }

  @Test
  void anInterruptStopsAnyCommand() throws Exception {
    float[] known = knownResult();
    Processes.run(new ProcessBuilder("mkfifo", "silent.fifo")).requireSuccess();
    Bart.run("ones 2 32 32 ones").close();
    String iteration = "pics -l1 -i2000000000 ones ones out";
    for (String line : List.of(iteration, ENDLESS, "-p 8192 -e 2 " + ENDLESS, "show silent.fifo")) {
      FutureTask<Bart.Result> task = new FutureTask<>(() -> Bart.run(line));
      Thread caller = Thread.ofPlatform().start(task);
      await("the start of " + line, () -> EmbeddedBart.heapBytes() > 0);
      Thread.sleep(30);
      caller.interrupt();
      assertThatThrownBy(task::get).as(line).hasCauseInstanceOf(CancellationException.class);
      assertThat(namesIn(".")).containsExactly("ones.cfl", "ones.hdr", "silent.fifo");
    }
    assertThat(knownResult()).isEqualTo(known);
  }
}
