package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Readouts with their places in an array, from which any box of it can be read. */
final class Layout {
  /** Neighbours in the file are read together, as long as they stay in the cache until copied. */
  private static final int BATCH_BYTES = 1 << 18;

  private static final int MAX_GAP_BYTES = 1 << 13;

  private final Shape shape;
  private final Place[] places;
  private final long[] lines;
  private final boolean alternates;

  /**
   * Where a readout goes.
   *
   * @param line its number among the array's lines, counted as if there were one coil
   * @param first the index of its first sample
   */
  record Place(Readout readout, long line, int first) {}

  Layout(Shape shape, List<Place> unsorted) {
    this.shape = shape;
    this.places = unsorted.toArray(new Place[0]);
    Arrays.sort(places, Comparator.comparingLong(Place::line));
    this.lines = Arrays.stream(places).mapToLong(Place::line).toArray();
    long reversed = unsorted.stream().filter(place -> place.readout().reversed()).count();
    this.alternates = reversed > 0 && reversed < places.length;
  }

  /** The number of the line with these indices, of which those of samples and coils are ignored. */
  static long lineAt(Shape shape, long[] index) {
    long line = 0;
    for (int axis = index.length - 1; axis > 0; axis--) {
      if (axis != Axis.COIL.index()) {
        line = line * shape.size(axis) + index[axis];
      }
    }
    return line;
  }

  Shape shape() {
    return shape;
  }

  int count() {
    return places.length;
  }

  List<Readout> readouts() {
    return Arrays.stream(places).map(Place::readout).toList();
  }

  boolean hasCollisions() {
    return Arrays.stream(lines).distinct().count() < lines.length;
  }

  Layout only(Predicate<Readout> kept) {
    return new Layout(shape, Arrays.stream(places).filter(p -> kept.test(p.readout())).toList());
  }

  /** The readouts in a box that has whole lines and planes, with their lines counted in it. */
  List<Place> select(Region region) {
    List<Place> chosen = new ArrayList<>();
    long run = region.size().only(Axis.PHASE1, Axis.PHASE2).elements();
    long done = 0;
    for (Region frame :
        region.split(region.size().without(Axis.spatial()).without(Axis.COIL).axes())) {
      long start = lineAt(shape, frame.start());
      int found = Arrays.binarySearch(lines, start);
      for (int i = found < 0 ? ~found : found; i < lines.length && lines[i] < start + run; i++) {
        chosen.add(new Place(places[i].readout(), done + lines[i] - start, places[i].first()));
      }
      done += run;
    }
    return chosen;
  }

  Optional<ComplexArray> directions(Region region) {
    if (!alternates) {
      return Optional.empty();
    }
    ComplexArray directions = ComplexArray.zeros(region.size().without(Axis.READ, Axis.COIL));
    for (Place place : select(region)) {
      Complex sign = new Complex(place.readout().reversed() ? -1 : 1, 0);
      directions.set(sign, directions.shape().indices(place.line()));
    }
    return Optional.of(directions);
  }

  ComplexArray read(InputFile input, Region region) throws IOException {
    Shape size = region.size();
    List<Place> chosen = select(region);
    chosen.sort(Comparator.comparingLong(place -> place.readout().at()));
    List<List<Place>> batches = batches(chosen);
    long samples =
        chosen.stream()
            .mapToLong(place -> (long) place.readout().samples() * place.readout().coils())
            .sum();
    long room = batches.stream().mapToLong(Layout::span).max().orElse(0);
    int workers = Pool.workersFor(size.elements());
    try (Workspace owner = new Workspace()) {
      ComplexArray array = owner.own(ComplexArray.allocate(size));
      if (samples < size.elements()) {
        array.fill(0, 0);
      }
      long buffers = owner.allocate(Math.max(1, workers * room));
      Pool.run(
          batches.size(),
          workers,
          (batch, worker) -> copy(input, batches.get(batch), buffers + worker * room, array));
      return array.share();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static List<List<Place>> batches(List<Place> inFileOrder) {
    List<List<Place>> batches = new ArrayList<>();
    int first = 0;
    for (int i = 1; i <= inFileOrder.size(); i++) {
      if (i == inFileOrder.size()
          || !joins(inFileOrder.get(first), inFileOrder.get(i - 1), inFileOrder.get(i))) {
        batches.add(inFileOrder.subList(first, i));
        first = i;
      }
    }
    return batches;
  }

  private static boolean joins(Place first, Place last, Place next) {
    long gap = next.readout().at() - last.readout().end();
    return gap >= 0
        && gap <= MAX_GAP_BYTES
        && next.readout().end() - first.readout().at() <= BATCH_BYTES;
  }

  private static long span(List<Place> batch) {
    return batch.getLast().readout().end() - batch.getFirst().readout().at();
  }

  private static void copy(InputFile input, List<Place> batch, long buffer, ComplexArray array) {
    long start = batch.getFirst().readout().at();
    try {
      input.fill(Raw.ALL.asSlice(buffer, span(batch)).asByteBuffer(), start);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    long length = array.size(Axis.READ);
    long plane = array.size(Axis.PHASE1) * array.size(Axis.PHASE2);
    long address = View.of(array).address();
    for (Place place : batch) {
      Readout readout = place.readout();
      long line = place.line() / plane * plane * array.size(Axis.COIL) + place.line() % plane;
      long bytes = (long) readout.samples() * View.ELEMENT;
      for (int coil = 0; coil < readout.coils(); coil++) {
        long source = buffer + readout.at() - start + (long) coil * readout.coilStride();
        long target = address + ((line + coil * plane) * length + place.first()) * View.ELEMENT;
        if (!readout.numbers().isNative()) {
          Decoding.copy(input.path(), readout, source, target);
        } else if (readout.reversed()) {
          Raw.copyElements(
              target,
              View.ELEMENT,
              source + bytes - View.ELEMENT,
              -View.ELEMENT,
              readout.samples());
        } else {
          Raw.copy(target, source, bytes);
        }
        float[] gains = readout.gains();
        if (gains != null) {
          multiply(target, bytes, gains[2 * coil], gains[2 * coil + 1]);
        }
      }
    }
  }

  private static void multiply(long address, long bytes, float real, float imaginary) {
    for (long at = address; at < address + bytes; at += View.ELEMENT) {
      float x = Raw.getFloat(at);
      float y = Raw.getFloat(at + Float.BYTES);
      Raw.setComplex(at, x * real - y * imaginary, x * imaginary + y * real);
    }
  }
}
