package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.internal.pulseq.Sequence;
import io.github.bartj.raw.reader.Layout.Place;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A scan whose readouts have their places from the Pulseq sequence that played them. */
final class PulseqSource extends ReadoutSource {
  /** The scan as its own file describes it. */
  private final ReadoutSource plain;

  private final PulseqPlacement placement;

  private PulseqSource(ReadoutSource plain, PulseqPlacement placement) throws IOException {
    super(plain.file, placement.protocol(), placement.readouts());
    this.plain = plain;
    this.placement = placement;
  }

  /** Joins a scan to a sequence, which must be the one that measured it. */
  static Source join(Source scan, Path file) throws IOException {
    if (!(scan instanceof ReadoutSource readouts)) {
      throw new IOException(file + ": a sequence goes only with the readouts of twix or MRD");
    }
    ReadoutSource plain = readouts instanceof PulseqSource joined ? joined.plain : readouts;
    Sequence sequence = Sequence.read(file);
    String wanted = plain.protocol.signature;
    if (!sequence.signature().orElse("").startsWith(wanted)) {
      throw new IOException(
          "%s: is not the sequence of %s: its signature is %s, and not %s"
              .formatted(file, plain.file, sequence.signature().orElse("missing"), wanted));
    }
    return new PulseqSource(plain, new PulseqPlacement(plain, sequence));
  }

  /**
   * Joins a scan to the file in its folder that has the signature from its header, if there is one.
   * Where that file is of no use, the samples can still be read as they are stored.
   */
  static Source joinIfFound(Source scan) throws IOException {
    if (!(scan instanceof ReadoutSource plain) || plain.protocol.signature.isEmpty()) {
      return scan;
    }
    Optional<String> failure = Optional.empty();
    Path folder = plain.file.resolveSibling("");
    for (Path file : Sequence.signed(folder, plain.protocol.signature)) {
      try {
        return join(scan, file);
      } catch (IOException e) {
        failure = Optional.of(String.valueOf(e.getMessage()));
      }
    }
    if (failure.isEmpty()) {
      return scan;
    }
    plain.protocol.obstacles.add(
        Obstacle.of(failure.get(), Obstacle.SEQUENCE, Obstacle.TRAJECTORY));
    return new ReadoutSource(plain.file, plain.protocol, plain.readouts);
  }

  @Override
  public Optional<ComplexArray> coordinates(Region region) {
    if (encoding().cartesian()) {
      return Optional.empty();
    }
    Region box = inLayout(Part.KSPACE, region);
    long samples = box.size().size(Axis.READ);
    Shape outer = box.size().without(Axis.spatial()).without(Axis.COIL);
    Shape shape = Shape.of(3, samples, box.size().size(Axis.PHASE1)).broadcast(outer);
    List<Place> places = layout(Part.KSPACE).select(box);
    try (ComplexArray cycles = ComplexArray.zeros(shape)) {
      long address = View.of(cycles).address();
      Pool.run(
          places.size(),
          Pool.workersFor(shape.elements()),
          (i, _) -> {
            long target = address + places.get(i).line() * samples * 3 * View.ELEMENT;
            write(places.get(i).readout(), samples, target);
          });
      return Optional.of(cycles.share());
    }
  }

  @Override
  public Source asReadouts() throws IOException {
    return plain.asReadouts();
  }

  @Override
  public ComplexArray readAsCounted() throws IOException {
    return plain.readAsCounted();
  }

  private void write(Readout readout, long samples, long target) {
    for (int i = 0; i < samples; i++) {
      // The padding of a short readout repeats its last position.
      double[] k = placement.cycles(readout, Math.min(i, readout.samples() - 1));
      for (int axis = 0; axis < k.length; axis++) {
        Raw.setFloat(target + (3L * i + axis) * View.ELEMENT, (float) k[axis]);
      }
    }
  }
}
