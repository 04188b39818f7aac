package io.github.bartj.bart;

import static io.github.bartj.bart.Probes.knownResult;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.CommandDescription;
import io.github.bartj.memory.Memory;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Gives every command every kind of mistake, in one JVM. SWEEP_ROUNDS=20 makes it wider. */
@ExtendWith(Forked.class)
class SweepTest {
  /** With valid arguments these work for seconds however small the input, so they are cut short. */
  private static final Set<String> LENGTHY =
      Set.of(
          "bench",
          "bloch",
          "coils",
          "cunet",
          "ecaltwo",
          "estmotion",
          "estvar",
          "lrmatrix",
          "mandelbrot",
          "measure",
          "moba",
          "mobafit",
          "nlinvnet",
          "phantom",
          "poisson");

  private static final long LENGTHY_MILLIS = 25;
  private static final long HANG_MILLIS = 60_000;

  @Test
  void noMistakeCrashesHangsOrLeavesATrace() throws Exception {
    float[] known = knownResult();
    Memory.setLimit(Memory.liveBytes() + (256 << 20));
    Mistakes.writeEmptyFile();
    StringWriter usage = new StringWriter();
    Bart.main(List.of(), usage, Writer.nullWriter());
    List<String> names = CommandDescription.commandsIn(usage.toString());
    assertThat(names).hasSizeGreaterThan(130);

    int rounds = Integer.parseInt(System.getenv().getOrDefault("SWEEP_ROUNDS", "1"));
    for (String name : names) {
      var command = CommandDescription.parse(Bart.run(name + " --interface").text());
      for (int round = 0; round < rounds; round++) {
        for (Mistakes.Kind kind : Mistakes.Kind.values()) {
          long seed = new SplittableRandom(Objects.hash(name, kind.name(), round)).nextLong();
          Mistakes.Line line = Mistakes.line(command, kind, seed);
          List<float[]> before = line.inputs().stream().map(ComplexArray::toFloatArray).toList();
          boolean succeeded = run(line, LENGTHY.contains(name));
          assertThat(succeeded && kind == Mistakes.Kind.UNKNOWN_OPTION).as("%s", line).isFalse();
          for (int i = 0; i < before.size(); i++) {
            assertThat(line.inputs().get(i).toFloatArray()).as("%s", line).isEqualTo(before.get(i));
          }
          line.inputs().forEach(ComplexArray::close);
        }
      }
    }
    assertThat(knownResult()).isEqualTo(known);
  }

  /** Returns whether it succeeded. It may fail only in BART, or for want of a GPU. */
  private static boolean run(Mistakes.Line line, boolean lengthy) throws InterruptedException {
    FutureTask<Bart.Result> task =
        new FutureTask<>(() -> Bart.run(line.words(), line.inputs().toArray(new ComplexArray[0])));
    Thread caller = Thread.startVirtualThread(task);
    try {
      task.get(lengthy ? LENGTHY_MILLIS : HANG_MILLIS, MILLISECONDS).close();
      return true;
    } catch (ExecutionException e) {
      if (!String.valueOf(e.getMessage()).contains("cannot use cuda")) {
        assertThat(e).as("%s", line).hasCauseInstanceOf(BartException.class);
      }
    } catch (TimeoutException e) {
      assertThat(lengthy).as("%s hangs", line).isTrue();
      caller.interrupt();
      caller.join(HANG_MILLIS);
      assertThat(caller.isAlive()).as("%s ignores an interrupt", line).isFalse();
    }
    return false;
  }
}
