package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.reader.Layout.Place;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Gives readouts their places by their counters. */
final class Sorter {
  /** No scan is so sparse; a damaged counter is what asks for such an array. */
  private static final int MOST_UNDERSAMPLING = 256;

  private static final long ALWAYS_ALLOWED_ELEMENTS = 1 << 23;

  private final Path file;

  /** For each counter, its values in the image lines, in the order of their indices. */
  private final List<List<Integer>> imageValues = new ArrayList<>();

  /** A spatial axis: its size, and what is added to a counter to give an index. */
  private record Extent(int size, int shift) {}

  /** Readouts with all their indices, before the sizes are known. */
  private record Indexed(Readout readout, int[] index) {}

  Sorter(Path file, List<Readout> image, Protocol protocol) {
    this.file = file;
    for (int counter = 0; counter < Readout.SEGMENT; counter++) {
      List<Integer> values = values(image, counter);
      imageValues.add(counter == Readout.SLICE ? protocol.inSpatialOrder(values) : values);
    }
  }

  /** The distinct values of a counter, ascending. */
  static List<Integer> values(List<Readout> readouts, int counter) {
    BitSet seen = new BitSet();
    readouts.forEach(readout -> seen.set(readout.counters()[counter]));
    return seen.stream().boxed().toList();
  }

  List<Integer> slices() {
    return imageValues.get(Readout.SLICE);
  }

  /**
   * A Cartesian array of at least the encoded size, with the centre of k-space in its middle. Lines
   * measured again become averages, or frames along {@link Axis#LEVEL} if most were.
   */
  Layout onGrid(List<Readout> readouts, long[] encoded, boolean mayAddFrames) throws IOException {
    int length = readoutLength(readouts, (int) encoded[0]);
    Extent lines = extent(readouts, Readout.LINE, (int) encoded[1]);
    Extent partitions = extent(readouts, Readout.PARTITION, (int) encoded[2]);
    long[] sizes = Shape.of(length, lines.size(), partitions.size()).sizes();
    List<Indexed> all = onFrames(readouts, sizes, Readout.AVERAGE);
    for (Indexed one : all) {
      one.index()[0] = firstSample(one.readout(), length);
      one.index()[1] = one.readout().counters()[Readout.LINE] + lines.shift();
      one.index()[2] = one.readout().counters()[Readout.PARTITION] + partitions.shift();
    }
    int[] repeats = repeats(all, sizes);
    boolean frames =
        mayAddFrames && 2 * Arrays.stream(repeats).filter(n -> n > 0).count() >= all.size();
    return spread(all, sizes, repeats, frames ? Axis.LEVEL : Axis.AVERAGE);
  }

  /** Each frame's readouts in turn along axis 1, centred or else from the first sample. */
  Layout listed(List<Readout> readouts, boolean centred) throws IOException {
    int longest = statistics(readouts, Readout::samples).getMax();
    int length = centred ? readoutLength(readouts, 0) : longest;
    List<Readout> ordered = new ArrayList<>(readouts);
    if (!centred) {
      ordered.sort(
          Comparator.<Readout>comparingInt(readout -> readout.counters()[Readout.AVERAGE])
              .thenComparingInt(readout -> readout.counters()[Readout.PARTITION])
              .thenComparingInt(readout -> readout.counters()[Readout.LINE]));
    }
    long[] sizes = Shape.of(length).sizes();
    List<Indexed> all = onFrames(ordered, sizes, Readout.SLICE);
    all.forEach(one -> one.index()[0] = centred ? firstSample(one.readout(), length) : 0);
    return spread(all, sizes, repeats(all, sizes), Axis.PHASE1);
  }

  /** All readouts in turn along axis 1, whatever their counters. They have one length. */
  Layout inTurn(List<Readout> readouts) throws IOException {
    long[] sizes = Shape.of(readouts.getFirst().samples()).sizes();
    List<Indexed> all = onFrames(readouts, sizes, Readout.SEGMENT);
    return spread(all, sizes, repeats(all, sizes), Axis.PHASE1);
  }

  /** Each readout, unreversed, at its counters as they stand. Two may get the same place. */
  Layout asCounted(List<Readout> readouts) throws IOException {
    long[] sizes = Shape.of(statistics(readouts, Readout::samples).getMax()).sizes();
    List<Indexed> all = new ArrayList<>();
    for (Readout readout : readouts) {
      int[] index = new int[sizes.length];
      for (int counter = 0; counter < Readout.SEGMENT; counter++) {
        int axis = Readout.AXES.get(counter).index();
        index[axis] = readout.counters()[counter];
        sizes[axis] = Math.max(sizes[axis], index[axis] + 1);
      }
      all.add(new Indexed(readout.asStored(), index));
    }
    return layout(all, sizes);
  }

  /** Sets the indices and sizes for the counters from the given one on. Unused values get none. */
  private List<Indexed> onFrames(List<Readout> readouts, long[] sizes, int firstCounter) {
    List<Indexed> all = new ArrayList<>(readouts.size());
    readouts.forEach(readout -> all.add(new Indexed(readout, new int[sizes.length])));
    for (int counter = firstCounter; counter < Readout.SEGMENT; counter++) {
      List<Integer> own = values(readouts, counter);
      List<Integer> image = imageValues.get(counter);
      // Lines that were measured for one frame only serve them all; not so for one slice only.
      boolean shared =
          (own.size() > 1 || counter == Readout.SLICE) && new HashSet<>(image).containsAll(own);
      List<Integer> used = shared ? image : own;
      int[] indices = new int[own.getLast() + 1];
      for (int i = 0; i < used.size(); i++) {
        if (used.get(i) < indices.length) {
          indices[used.get(i)] = i;
        }
      }
      int axis = Readout.AXES.get(counter).index();
      sizes[axis] = used.size();
      for (Indexed one : all) {
        one.index()[axis] = indices[one.readout().counters()[counter]];
      }
    }
    return all;
  }

  /** For each readout, how many earlier ones have its place. */
  private int[] repeats(List<Indexed> all, long[] sizes) throws IOException {
    Shape shape = plausible(all, sizes);
    Map<Long, Integer> counts = HashMap.newHashMap(all.size());
    int[] repeats = new int[all.size()];
    Arrays.setAll(repeats, i -> counts.merge(line(shape, all.get(i)), 1, Integer::sum) - 1);
    return repeats;
  }

  private Layout spread(List<Indexed> all, long[] sizes, int[] repeats, Axis axis)
      throws IOException {
    int size = (int) sizes[axis.index()];
    sizes[axis.index()] *= Arrays.stream(repeats).max().orElse(0) + 1;
    plausible(all, sizes);
    for (int i = 0; i < repeats.length; i++) {
      all.get(i).index()[axis.index()] += repeats[i] * size;
    }
    return layout(all, sizes);
  }

  private Layout layout(List<Indexed> all, long[] sizes) throws IOException {
    Shape shape = plausible(all, sizes);
    return new Layout(
        shape,
        all.stream()
            .map(one -> new Place(one.readout(), line(shape, one), one.index()[0]))
            .toList());
  }

  private static long line(Shape shape, Indexed one) {
    long[] index = new long[one.index().length];
    Arrays.setAll(index, axis -> one.index()[axis]);
    return Layout.lineAt(shape, index);
  }

  private Shape plausible(List<Indexed> all, long[] sizes) throws IOException {
    int coils = all.stream().mapToInt(one -> one.readout().coils()).max().orElseThrow();
    sizes[Axis.COIL.index()] = coils;
    double elements = Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b);
    double measured = all.stream().mapToDouble(one -> one.readout().samples()).sum() * coils;
    if (elements > Math.max(ALWAYS_ALLOWED_ELEMENTS, MOST_UNDERSAMPLING * measured)) {
      throw new IOException(
          file
              + ": is damaged: its header and counters ask for the sizes "
              + Arrays.toString(sizes)
              + ", but it has only "
              + all.size()
              + " such readouts");
    }
    return Shape.of(sizes);
  }

  /** The length that holds every readout with its centre in the middle. */
  static int readoutLength(List<Readout> readouts, int encoded) {
    int longest = statistics(readouts, Readout::samples).getMax();
    int before = statistics(readouts, Readout::centreSample).getMax();
    int after = statistics(readouts, one -> one.samples() - one.centreSample()).getMax();
    // An echo half a sample off the middle is not asymmetric.
    return Math.max(
        encoded,
        2 * Math.max(before, after) <= longest + 2 ? longest : 2 * Math.max(before, after));
  }

  private static int firstSample(Readout readout, int length) {
    return Math.clamp(length / 2 - readout.centreSample(), 0, length - readout.samples());
  }

  private static Extent extent(List<Readout> readouts, int counter, int encoded) {
    IntSummaryStatistics range = statistics(readouts, readout -> readout.counters()[counter]);
    int min = range.getMin();
    int max = range.getMax();
    int span = max - min + 1;
    int centre = readouts.getFirst().centre()[counter + 1];
    if (span == 1) {
      return new Extent(1, -min);
    }
    if (centre <= min || centre > max) {
      return new Extent(span, -min);
    }
    int needed = 2 * Math.max(centre - min, max + 1 - centre);
    int size = needed <= Math.max(encoded, span) + 2 ? Math.max(encoded, span) : needed;
    return new Extent(size, Math.clamp(size / 2 - centre, -min, size - 1 - max));
  }

  private static IntSummaryStatistics statistics(
      List<Readout> readouts, ToIntFunction<Readout> value) {
    return readouts.stream().mapToInt(value).summaryStatistics();
  }
}
