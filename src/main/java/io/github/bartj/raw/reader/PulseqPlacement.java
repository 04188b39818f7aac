package io.github.bartj.raw.reader;

import io.github.bartj.internal.pulseq.Acquisition;
import io.github.bartj.internal.pulseq.Entry;
import io.github.bartj.internal.pulseq.Grid;
import io.github.bartj.internal.pulseq.Grid.Line;
import io.github.bartj.internal.pulseq.Label;
import io.github.bartj.internal.pulseq.Schedule;
import io.github.bartj.internal.pulseq.Sequence;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Obstacle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Pairs a scan's readouts with a sequence's ADC events, and gives them those events' counters. */
final class PulseqPlacement {
  private static final double MILLIMETRES = 1e3;

  /** No scan is so sparse; a damaged amplitude or field of view is what asks for such a matrix. */
  private static final double MOST_VOXELS_PER_SAMPLE = 1024;

  private final ReadoutSource plain;
  private final Sequence sequence;
  private final Schedule schedule;
  private final List<Pair> pairs = new ArrayList<>();
  private final @Nullable Grid grid;

  /** Along which axes the sequence's labels run against its gradients. */
  private final boolean[] mirrored = new boolean[3];

  /**
   * @param first the event's sample at which the readout starts; scanners split long events
   */
  private record Pair(Readout readout, Entry entry, int first) {
    Line line() {
      return Objects.requireNonNull(entry.line());
    }
  }

  PulseqPlacement(ReadoutSource plain, Sequence sequence) throws IOException {
    this.plain = plain;
    this.sequence = sequence;
    // Readouts that are flagged as noise may also be the scanner's own.
    List<Readout> measured =
        plain.readouts.stream().filter(one -> one.kind() != Kind.NOISE).toList();
    long samples = measured.stream().mapToLong(Readout::samples).sum();
    List<Acquisition> played =
        sequence.acquisitionsFor(samples, one -> one.label(Label.NOISE) == 0);
    schedule =
        new Schedule(
            sequence, played.isEmpty() ? sequence.acquisitionsFor(samples, _ -> true) : played);
    pair(measured, samples);
    grid = pairs.size() == schedule.entries().size() ? schedule.grid().orElse(null) : null;
    double voxels = (double) schedule.matrix(0) * schedule.matrix(1) * schedule.matrix(2);
    if (schedule.hasImage() && voxels > Math.max(1 << 22, MOST_VOXELS_PER_SAMPLE * samples)) {
      throw new IOException(
          sequence.file() + ": is damaged: its " + samples + " samples span " + voxels + " voxels");
    }
    if (grid != null) {
      followLabels();
    }
  }

  Protocol protocol() {
    Protocol protocol = new Protocol();
    protocol.facts.putAll(plain.protocol.facts);
    // The scanner's protocol only surrounds the sequence.
    protocol.facts.keySet().removeAll(List.of("protocol", "TR", "TE"));
    protocol.facts.put("sequence", "Pulseq " + sequence.version());
    protocol.sequenced = true;
    protocol.cartesian = grid != null;
    protocol.table = plain.protocol.table;
    if (pairs.stream().anyMatch(one -> one.entry().acquisition().label(Label.SMS) != 0)) {
      protocol.obstacles.add(Multiband.DECLARED);
    }
    if (!schedule.hasImage()) {
      protocol.obstacles.add(
          Obstacle.of("the Pulseq sequence encodes no plane or volume; convert the scan instead"));
      return protocol;
    }
    for (int axis = 0; axis < 3; axis++) {
      protocol.matrix[axis] = schedule.matrix(axis);
      protocol.field[axis] = Protocol.length(MILLIMETRES * schedule.field(axis));
      protocol.encodedField[axis] = Protocol.length(MILLIMETRES * schedule.encodedField(axis));
      protocol.encoded[axis] = grid == null ? 0 : grid.size(axis);
    }
    if (grid != null) {
      grid.trapezoid()
          .ifPresent(
              own ->
                  protocol.sampleOnRamps(
                      own.ramp(), own.flatTop(), own.delay(), own.duration(), false));
    }
    addPoses(protocol.poses);
    return protocol;
  }

  List<Readout> readouts() throws IOException {
    List<Readout> placed = new ArrayList<>();
    for (Pair pair : pairs) {
      placed.add(placed(pair, placed.size()));
    }
    plain.readouts.stream().filter(one -> one.kind() == Kind.NOISE).forEach(placed::add);
    return placed;
  }

  /** The position of a sample of a placed readout, in cycles per field of view. */
  double[] cycles(Readout readout, int sample) {
    Pair pair = pairs.get((int) readout.trajectoryAt());
    return schedule.cycles(pair.entry().acquisition(), pair.first() + sample);
  }

  private void pair(List<Readout> measured, long samples) throws IOException {
    List<Entry> entries = schedule.entries();
    int event = 0;
    int first = 0;
    for (Readout readout : measured) {
      int room = event < entries.size() ? entries.get(event).acquisition().samples() - first : -1;
      if (readout.samples() > room) {
        List<Acquisition> own = sequence.acquisitions();
        throw new IOException(
            "%s: does not fit %s: it takes %d samples in %d events, but the scan has %d in %d readouts"
                .formatted(
                    sequence.file(),
                    plain.file,
                    own.stream().mapToLong(Acquisition::samples).sum(),
                    own.size(),
                    samples,
                    measured.size()));
      }
      pairs.add(new Pair(readout, entries.get(event), first));
      first = readout.samples() == room ? 0 : first + readout.samples();
      event += first == 0 ? 1 : 0;
    }
  }

  /**
   * Interpreters differ in the signs of their axes. A sequence that numbers its lines has been made
   * to give the scanner's image the right way round, so its labels settle the signs.
   */
  private void followLabels() {
    List<Pair> image =
        pairs.stream()
            .filter(one -> one.entry().role() == Entry.Role.IMAGE && one.entry().line() != null)
            .toList();
    double lines = trend(image, Label.LIN, Line::line);
    mirrored[0] =
        lines != 0
            && image.stream().allMatch(one -> one.readout().reversed() != one.line().reversed());
    mirrored[1] = lines < 0;
    mirrored[2] = trend(image, Label.PAR, Line::partition) < 0;
  }

  /** +1 or -1 if a label numbers the lines of an axis upwards or downwards, and else 0. */
  private static int trend(List<Pair> image, Label label, ToIntFunction<Line> index) {
    for (int sign : new int[] {1, -1}) {
      ToIntFunction<Pair> gap =
          one -> one.entry().acquisition().label(label) - sign * index.applyAsInt(one.line());
      if (image.stream().mapToInt(gap).distinct().count() == 1) {
        return sign;
      }
    }
    return 0;
  }

  private Readout placed(Pair pair, int number) throws IOException {
    Entry entry = pair.entry();
    Acquisition event = entry.acquisition();
    Line line = grid == null ? null : entry.line();
    Kind kind =
        switch (entry.role()) {
          case IMAGE -> Kind.IMAGE;
          case IMAGE_AND_CALIBRATION -> Kind.IMAGE_AND_CALIBRATION;
          case CALIBRATION -> grid == null || line != null ? Kind.CALIBRATION : Kind.OTHER_ENCODING;
          case NAVIGATOR ->
              line == null
                  ? Kind.NAVIGATOR
                  : event.label(Label.REF) == 0
                      ? Kind.PHASE_CORRECTION
                      : Kind.CALIBRATION_PHASE_CORRECTION;
          case NOISE -> Kind.NOISE;
        };
    // Sequences tell their navigators apart by averages, which the image does not have.
    int average = entry.role() == Entry.Role.NAVIGATOR ? 0 : event.label(Label.AVG);
    int[] frame = {
      average,
      entry.slice(),
      entry.echo(),
      event.label(Label.PHS),
      entry.repetition(),
      event.label(Label.SET)
    };
    char[] counters = new char[Readout.SEGMENT + 1];
    for (int i = 0; i < frame.length && kind.hasUse() && kind != Kind.NOISE; i++) {
      if (frame[i] < 0 || frame[i] > Character.MAX_VALUE) {
        String name = Readout.COUNTER_NAMES.get(Readout.AVERAGE + i);
        throw new IOException(sequence.file() + ": counts a " + name + " outside 0 to 65535");
      }
      counters[Readout.AVERAGE + i] = (char) frame[i];
    }
    Readout stored = pair.readout();
    char[] centre = new char[3];
    if (grid != null && line != null) {
      centre[0] = index(0, line.centre(), stored.samples());
      counters[Readout.LINE] = index(1, line.line(), grid.size(1));
      centre[1] = index(1, grid.centre(1), grid.size(1));
      counters[Readout.PARTITION] = index(2, line.partition(), grid.size(2));
      centre[2] = index(2, grid.centre(2), grid.size(2));
    }
    return new Readout(
        kind,
        stored.at(),
        stored.coilStride(),
        stored.samples(),
        stored.coils(),
        line != null && line.reversed() != mirrored[0],
        centre,
        counters,
        number,
        0,
        entry.strayPhase() == 0 ? stored.gains() : turned(stored, entry.strayPhase()),
        stored.numbers());
  }

  /** The gains that take out the phase of a pulse which the receiver did not follow. */
  private static float[] turned(Readout readout, double phase) {
    float[] own = readout.gains();
    float[] gains = new float[2 * readout.coils()];
    for (int i = 0; i < gains.length; i += 2) {
      double real = own == null ? 1 : own[i];
      double imaginary = own == null ? 0 : own[i + 1];
      gains[i] = (float) (real * Math.cos(phase) + imaginary * Math.sin(phase));
      gains[i + 1] = (float) (imaginary * Math.cos(phase) - real * Math.sin(phase));
    }
    return gains;
  }

  private char index(int axis, int index, int size) {
    return (char) (mirrored[axis] ? size - 1 - index : index);
  }

  /** The scanner knows where the sequence's origin lies, and the sequence where its slices do. */
  private void addPoses(Map<Integer, Pose> poses) {
    Map<Integer, Pose> stated = plain.protocol.poses;
    boolean eachStated =
        stated.values().stream().map(Pose::centre).distinct().count() == schedule.slices().size()
            && stated.size() > 1;
    for (Pair pair : pairs) {
      Pose own = stated.get((int) pair.readout().counters()[Readout.SLICE]);
      int slice = pair.entry().slice();
      if (own != null && pair.entry().isImaging() && !poses.containsKey(slice)) {
        List<Vector> axes = List.of(own.read(), own.phase(), own.normal());
        Vector centre = own.centre();
        for (int axis = 0; axis < 3 && !eachStated; axis++) {
          // A pose's directions are the image's, which runs against the gradients.
          centre = centre.plus(-MILLIMETRES * schedule.slices().get(slice)[axis], axes.get(axis));
        }
        poses.put(
            slice,
            new Pose(
                centre,
                axes.get(schedule.channel(0)),
                axes.get(schedule.channel(1)),
                axes.get(schedule.channel(2))));
      }
    }
  }
}
