package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.pulseq.Acquisition;
import io.github.bartj.internal.pulseq.Sequence;
import io.github.bartj.internal.pulseq.Space;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The positions of a Pulseq sequence's samples, in cycles per field of view. */
final class PulseqTrajectory {
  private PulseqTrajectory() {}

  static ComplexArray read(Path file) throws IOException {
    Sequence sequence = Sequence.read(file);
    Space space = Space.of(sequence);
    if (space.dimensions() == 0) {
      throw new IOException(file + ": the sequence has no samples that move through k-space");
    }
    List<Acquisition> events =
        sequence.acquisitions().stream().filter(one -> !one.isNoise()).toList();
    long samples = events.stream().mapToLong(Acquisition::samples).sum();
    boolean alike = events.stream().allMatch(one -> one.samples() == events.getFirst().samples());
    long readouts = alike ? events.size() : 1;
    ComplexArray cycles = ComplexArray.allocate(Shape.of(3, samples / readouts, readouts));
    Pool.alone(() -> fill(View.of(cycles).address(), events, space));
    return cycles;
  }

  private static void fill(long address, List<Acquisition> events, Space space) {
    long at = address;
    for (Acquisition one : events) {
      for (int sample = 0; sample < one.samples(); sample++) {
        double[] k = one.position(sample);
        for (int axis = 0; axis < k.length; axis++, at += View.ELEMENT) {
          Raw.setComplex(at, (float) (k[axis] * space.cyclesPerUnit(axis)), 0);
        }
      }
    }
  }
}
