package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Entry.Role;
import io.github.bartj.internal.pulseq.Grid.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** What a sequence measures: the axes and sizes of its images, and each readout's place in them. */
public final class Schedule {
  /** Excitations that are no further apart, in metres, are of one slice. */
  private static final double SLICE_RESOLUTION = 1e-5;

  private final Sequence sequence;
  private final Space space;
  private final int[] axes;
  private final Optional<Grid> grid;
  private final List<Entry> entries;
  private final List<double[]> slices = new ArrayList<>();

  private record Slice(long z, long y, long x, int label) {
    static final Comparator<Slice> ORDER =
        Comparator.comparingLong(Slice::z)
            .thenComparingLong(Slice::y)
            .thenComparingLong(Slice::x)
            .thenComparingInt(Slice::label);

    static Slice of(Acquisition one) {
      long[] at =
          Arrays.stream(one.shot.slice())
              .mapToLong(x -> Math.round(x / SLICE_RESOLUTION))
              .toArray();
      return new Slice(at[2], at[1], at[0], one.label(Label.SLC));
    }
  }

  /** Takes the events of one or more runs of the sequence. */
  public Schedule(Sequence sequence, List<Acquisition> played) {
    this.sequence = sequence;
    List<Acquisition> imaging = played.stream().filter(Acquisition::isImaging).toList();
    space = new Space(sequence, imaging);
    axes = space.axes();
    entries = played.stream().map(Entry::new).toList();
    grid = hasImage() ? Grid.of(sequence, space, imaging).or(this::gridOfImage) : Optional.empty();
    numberSlices(imaging);
    Paths paths = new Paths(space);
    for (Entry one : entries) {
      Line line =
          one.role == Role.NOISE ? null : grid.flatMap(g -> g.place(one.acquisition)).orElse(null);
      one.line = line;
      if (line != null) {
        one.path = ((long) line.partition() << Integer.SIZE) + line.line();
      } else if (one.isImaging()) {
        Paths.Path path = paths.of(one.acquisition);
        one.path = path.number();
        one.opposite = path.reversed();
      }
    }
    Frames.assign(entries, grid.isPresent());
    findStrayPhases(imaging);
  }

  /** Whether the samples spread over a plane or a volume. */
  public boolean hasImage() {
    return space.dimensions() > 1;
  }

  public Optional<Grid> grid() {
    return grid;
  }

  /** One for each ADC event, in their order. */
  public List<Entry> entries() {
    return entries;
  }

  /** Which of x, y and z an axis of the image is. */
  public int channel(int axis) {
    return axes[axis];
  }

  /** The length in metres of the image along one of its axes, or 0 if that is unknown. */
  public double field(int axis) {
    double encoded = encodedField(axis);
    double stated = sequence.field(axes[axis]);
    return stated > 0 ? Math.min(stated, encoded) : encoded;
  }

  /** The length that the spacing of the samples gives. */
  public double encodedField(int axis) {
    boolean spaced = grid.isPresent() && space.encodes(axes[axis]);
    return spaced ? 1 / grid.get().step(axis) : space.field(axes[axis]);
  }

  public long matrix(int axis) {
    if (grid.isEmpty() || !space.encodes(axes[axis])) {
      return space.matrix(axes[axis]);
    }
    double size = grid.get().extent(axis) * field(axis) / encodedField(axis);
    // Sampling on the ramps stops a little short of the edge, to leave time for the blips.
    boolean ramps = axis == 0 && grid.get().trapezoid().isPresent();
    return Math.max(1, ramps ? 2 * (long) Math.ceil(size / 2 - 0.1) : Math.round(size));
  }

  /** A sample's position along the image's axes, in cycles per field of view. */
  public double[] cycles(Acquisition one, int sample) {
    double[] k = one.position(sample);
    double[] cycles = new double[3];
    Arrays.setAll(cycles, axis -> k[axes[axis]] * space.cyclesPerUnit(axes[axis]));
    return cycles;
  }

  /** Where each slice is excited, along x, y and z. */
  public List<double[]> slices() {
    return slices;
  }

  /** Labelled facts for people. None is text from the file. */
  public Map<String, String> facts() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("format", "Pulseq " + sequence.version());
    facts.put("signature", sequence.signature().orElse("none"));
    facts.put("duration", String.format(Locale.ROOT, "%.4g s", sequence.duration()));
    long samples = entries.stream().mapToLong(one -> one.acquisition.samples()).sum();
    facts.put("ADC events", entries.size() + ", with " + samples + " samples");
    if (!hasImage()) {
      facts.put("k-space", "encodes no image");
      return facts;
    }
    boolean ramps = grid.flatMap(Grid::trapezoid).isPresent();
    String cartesian = "Cartesian, read along " + "xyz".charAt(axes[0]);
    facts.put(
        "k-space", grid.isEmpty() ? "non-Cartesian" : cartesian + (ramps ? " and its ramps" : ""));
    StringJoiner sizes = new StringJoiner(" x ");
    StringJoiner lengths = new StringJoiner(" x ", "", " mm");
    IntStream.range(0, space.dimensions()).forEach(axis -> sizes.add("" + matrix(axis)));
    IntStream.range(0, 3)
        .filter(axis -> field(axis) > 0)
        .forEach(axis -> lengths.add(String.format(Locale.ROOT, "%.4g", 1e3 * field(axis))));
    facts.put("image", sizes.toString());
    facts.put("FOV", lengths.toString());
    facts.put("slices", count(Entry::slice));
    facts.put("echoes", count(Entry::echo));
    facts.put("repetitions", count(Entry::repetition));
    return facts;
  }

  /** A calibration scan may have readouts of another kind than the image's. */
  private Optional<Grid> gridOfImage() {
    List<Acquisition> image =
        entries.stream()
            .filter(one -> one.isImaging() && one.role != Role.CALIBRATION)
            .map(Entry::acquisition)
            .toList();
    boolean fewer = entries.stream().anyMatch(one -> one.role == Role.CALIBRATION);
    return fewer && !image.isEmpty() ? Grid.of(sequence, space, image) : Optional.empty();
  }

  private String count(ToIntFunction<Entry> index) {
    return "" + entries.stream().filter(Entry::isImaging).mapToInt(index).distinct().count();
  }

  /** A receiver whose phase changes at all follows the pulses, or differs from them on purpose. */
  private void findStrayPhases(List<Acquisition> imaging) {
    if (imaging.stream().mapToDouble(one -> one.window.phase()).distinct().count() > 1
        || imaging.stream().anyMatch(one -> Double.isNaN(one.shot.phase()))) {
      return;
    }
    Map<Integer, Double> first = new HashMap<>();
    for (Entry one : entries) {
      double phase = one.acquisition.shot.phase();
      if (one.isImaging()) {
        one.strayPhase = phase - first.computeIfAbsent(one.slice, _ -> phase);
      }
    }
  }

  private void numberSlices(List<Acquisition> imaging) {
    Map<Slice, double[]> positions = new HashMap<>();
    imaging.forEach(one -> positions.putIfAbsent(Slice.of(one), one.shot.slice()));
    Map<Slice, Integer> numbers = new HashMap<>();
    positions.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(Slice.ORDER))
        .forEach(
            slice -> {
              numbers.put(slice.getKey(), slices.size());
              slices.add(slice.getValue());
            });
    entries.forEach(one -> one.slice = numbers.getOrDefault(Slice.of(one.acquisition), 0));
  }
}
