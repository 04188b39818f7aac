package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.Hdf5Record;
import io.github.bartj.io.Geometry.Vector;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the headers of a series of MRD images say of it as a whole. */
final class MrdImages {
  static final List<String> COUNTER_NAMES =
      List.of("average", "slice", "contrast", "phase", "repetition", "set");

  /** Their axes, which are those of a scan's counters. */
  static final List<Axis> COUNTED =
      List.of(Axis.AVERAGE, Axis.SLICE, Axis.ECHO, Axis.COEFFICIENT, Axis.TIME, Axis.TIME2);

  private static final double TOLERANCE_MM = 0.05;

  private record Header(
      Vector field, Vector centre, Vector read, Vector phase, Vector slice, long[] index) {}

  private MrdImages() {}

  /**
   * Takes the dataset's shape, whose axis 4 counts the images. They become slices if they are
   * evenly spaced, else what their counters count, and failing that frames.
   */
  static ArrayFiles.Entry describe(
      Hdf5 hdf, String name, Dataset dataset, Shape stored, String type) throws IOException {
    List<Header> headers = headers(hdf, dataset, stored.size(4));
    Header first = headers.getFirst();
    Shape images = Shape.of().with(Axis.SLICE, headers.size());
    if (!isEven(headers, images) || step(headers, images).length() <= TOLERANCE_MM) {
      images = counted(headers).orElse(Shape.of().with(Axis.TIME, headers.size()));
    }
    Vector step = step(headers, images);
    boolean slices = step.length() > TOLERANCE_MM;
    boolean even = isEven(headers, images) && (slices || images.size(Axis.SLICE) == 1);
    Shape shape = stored.without(Axis.of(4)).broadcast(images);
    double[] voxel = {
      first.field().x() / (double) shape.size(0),
      first.field().y() / (double) shape.size(1),
      first.field().z() / (double) shape.size(2)
    };
    Optional<Geometry> geometry;
    try {
      geometry =
          Optional.of(
              even && first.read().length() > 0
                  ? Geometry.about(
                      first.centre(),
                      shape,
                      first.read().times(voxel[0]),
                      first.phase().times(voxel[1]),
                      slices && shape.size(2) == 1 ? step : first.slice().times(voxel[2]))
                  : Geometry.ofVoxelSize(voxel[0], voxel[1], voxel[2]));
    } catch (IllegalArgumentException noGrid) {
      geometry = Optional.empty();
    }
    return new ArrayFiles.Entry(name, shape, type, geometry);
  }

  /** From the first image to that of the next slice. */
  private static Vector step(List<Header> headers, Shape images) {
    long next =
        images.size(Axis.SLICE) > 1 ? images.without(Axis.SLICE, Axis.AVERAGE).elements() : 0;
    return headers.get((int) next).centre().plus(-1, headers.getFirst().centre());
  }

  private static boolean isEven(List<Header> headers, Shape images) {
    Header first = headers.getFirst();
    Vector step = step(headers, images);
    boolean even = true;
    for (int i = 1; i < headers.size(); i++) {
      Header next = headers.get(i);
      double slice = (double) Plane.indices(images, i)[Axis.SLICE.index()];
      even &= first.centre().plus(slice, step).plus(-1, next.centre()).length() < TOLERANCE_MM;
      even &= first.read().plus(-1, next.read()).length() < 1e-3;
      even &= first.phase().plus(-1, next.phase()).length() < 1e-3;
    }
    return even;
  }

  /** The shape whose positions the counters go through in turn, if there is one. */
  private static Optional<Shape> counted(List<Header> headers) {
    long[] sizes = Arrays.stream(headers.getLast().index()).map(last -> last + 1).toArray();
    if (Arrays.stream(sizes).asDoubleStream().reduce(1, (a, b) -> a * b) != headers.size()) {
      return Optional.empty();
    }
    Shape shape = Shape.of(sizes);
    return IntStream.range(0, headers.size())
            .allMatch(i -> Arrays.equals(headers.get(i).index(), Plane.indices(shape, i)))
        ? Optional.of(shape)
        : Optional.empty();
  }

  private static long[] index(ByteBuffer header, Hdf5Record record) throws IOException {
    long[] index = new long[Axis.values().length];
    for (int i = 0; i < COUNTED.size(); i++) {
      String name = COUNTER_NAMES.get(i);
      index[COUNTED.get(i).index()] = record.has(name) ? header.getChar(record.offset(name, 2)) : 0;
    }
    return index;
  }

  private static List<Header> headers(Hdf5 hdf, Dataset dataset, long count) throws IOException {
    long[] sizes = hdf.sizes(dataset);
    if (sizes.length != 1 || sizes[0] != count) {
      throw hdf.input().failure("a series of " + count + " images has " + sizes[0] + " headers");
    }
    Hdf5Record record = new Hdf5Record(hdf.input(), dataset.getDataType());
    int bytes = dataset.getDataType().getSize();
    List<Header> headers = new ArrayList<>();
    hdf.visit(
        dataset,
        0,
        count,
        (_, run) -> {
          for (int at = 0; at < run.limit(); at += bytes) {
            ByteBuffer header = run.slice(at, bytes).order(ByteOrder.LITTLE_ENDIAN);
            headers.add(
                new Header(
                    Vector.read(header, record.offset("field_of_view", 12)),
                    Vector.read(header, record.offset("position", 12)),
                    Vector.read(header, record.offset("read_dir", 12)),
                    Vector.read(header, record.offset("phase_dir", 12)),
                    Vector.read(header, record.offset("slice_dir", 12)),
                    index(header, record)));
          }
        });
    return headers;
  }
}
