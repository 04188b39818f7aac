package io.github.bartj.bart;

import static io.github.bartj.bart.Probes.ENDLESS;
import static io.github.bartj.bart.Probes.await;
import static io.github.bartj.bart.Probes.namesIn;
import static io.github.bartj.bart.Probes.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Forked.class)
class IsolatedTest {
  private final CommandRunner bart = Bart.isolated();
  private final ComplexArray data = ComplexArray.random(Shape.of(7, 5), 1);

  @Test
  void actsLikeBartInThisProcessButSideBySide() throws Exception {
    ComplexArray view = data.flip(Axis.READ);
    try (Bart.Result found = bart.run("svd -e {} {out} {out} {out}", view);
        Bart.Result expected = Bart.run("svd -e {} {out} {out} {out}", view)) {
      assertThat(found.outputs().stream().map(ComplexArray::toFloatArray))
          .containsExactlyElementsOf(
              expected.outputs().stream().map(ComplexArray::toFloatArray).toList());
    }
    assertThat(bart.run("saxpy 2 {} {} {out}", data, view).output().toFloatArray())
        .isEqualTo(values("saxpy 2 {} {} {out}", data, view));
    assertThat(bart.run("show -d 1 {}", data).text()).isEqualTo("5\n");
    assertThatThrownBy(() -> bart.run("slice 1 5 {} {out}", data))
        .hasMessage(Probes.failure("slice 1 5 {} {out}", data).getMessage());
    assertThat(workers()).hasSize(1);
    assertThat(namesIn(".")).isEmpty();

    // Neither end of a pipe can finish unless the other runs at the same time.
    Processes.run(new ProcessBuilder("mkfifo", "both.fifo")).requireSuccess();
    FutureTask<Bart.Result> reader = new FutureTask<>(() -> bart.run("scale 2 both.fifo {out}"));
    Thread.startVirtualThread(reader);
    bart.run("scale 2 {} both.fifo", data).close();
    assertThat(reader.get().output().toFloatArray()).isEqualTo(values("scale 4 {} {out}", data));

    ComplexArray trajectory = Bart.run("traj -r -x8 -y3 {out}").output();
    String nufft = "nufft {} {} {out}";
    assertThat(
            NufftPolicy.CALIBRATION
                .call(() -> bart.run(nufft, trajectory, data))
                .output()
                .toFloatArray())
        .isEqualTo(NufftPolicy.CALIBRATION.call(() -> values(nufft, trajectory, data)))
        .isNotEqualTo(values(nufft, trajectory, data));

    Settings.SIMD.set(SimdLevel.V1);
    bart.run("version").close();
    assertThat(workers()).hasSize(1);
    assertThat(Files.readString(Path.of("/proc/" + workers().getFirst().pid() + "/environ")))
        .contains("BARTJ_SIMD=x86-64\0");
  }

  @Test
  void aWorkerThatIsInterruptedLateOrKilledIsReplaced() throws Exception {
    FutureTask<Bart.Result> interrupted = new FutureTask<>(() -> bart.run(ENDLESS));
    start(interrupted).interrupt();
    assertThatThrownBy(interrupted::get).hasCauseInstanceOf(CancellationException.class);
    assertThat(workers()).isEmpty();
    assertThat(namesIn(".")).isEmpty();

    bart.run("version").close();
    assertThatThrownBy(() -> Bart.isolated(Duration.ofMillis(100)).run(ENDLESS))
        .isInstanceOfSatisfying(BartException.class, e -> assertThat(e.status()).isEqualTo(124))
        .hasMessageContaining("time limit of 0.1 s");
    assertThat(workers()).isEmpty();

    FutureTask<Bart.Result> killed = new FutureTask<>(() -> bart.run(ENDLESS));
    start(killed);
    workers().getFirst().destroyForcibly();
    assertThatThrownBy(killed::get)
        .cause()
        .isInstanceOf(BartException.class)
        .hasMessageContaining("worker process ended with status 137");
    assertThat(bart.run("conj {} {out}", data).output().toFloatArray())
        .isEqualTo(values("conj {} {out}", data));
  }

  @Test
  void aBusyWorkerEndsWithItsParent() throws Exception {
    Process parent = ForkedJvm.of(Parent.class).builder().start();
    try {
      await("the start of the command", () -> !namesIn(".").isEmpty());
    } finally {
      parent.destroyForcibly();
    }
    await("the deletion of the unfinished output", () -> namesIn(".").isEmpty());
  }

  static final class Parent {
    private Parent() {}

    static void main() {
      Bart.isolated().run(ENDLESS).close();
    }
  }

  /** Returns once the command has opened its output. */
  private static Thread start(FutureTask<Bart.Result> task) throws Exception {
    List<String> before = namesIn(".");
    Thread caller = Thread.ofPlatform().start(task);
    await("the start of the command", () -> !before.containsAll(namesIn(".")));
    return caller;
  }

  private static List<ProcessHandle> workers() {
    return ProcessHandle.current().children().toList();
  }
}
