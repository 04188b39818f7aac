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
import java.util.List;
import java.util.Optional;

/** What the headers of a series of MRD images say of it as a whole. */
final class MrdImages {
  private record Header(Vector field, Vector centre, Vector read, Vector phase, Vector slice) {}

  private MrdImages() {}

  /**
   * Takes the dataset's shape, whose axis 4 counts the images. They become slices if they are
   * evenly spaced, and else frames.
   */
  static ArrayFiles.Entry describe(
      Hdf5 hdf, String name, Dataset dataset, Shape stored, String type) throws IOException {
    List<Header> headers = headers(hdf, dataset, stored.size(4));
    Header first = headers.getFirst();
    Vector step = headers.get(Math.min(1, headers.size() - 1)).centre().plus(-1, first.centre());
    boolean even = true;
    for (int i = 1; i < headers.size(); i++) {
      Header next = headers.get(i);
      even &= first.centre().plus(i, step).plus(-1, next.centre()).length() < 0.05;
      even &= first.read().plus(-1, next.read()).length() < 1e-3;
      even &= first.phase().plus(-1, next.phase()).length() < 1e-3;
    }
    boolean slices = even && step.length() > 0.05;
    Shape shape = stored.without(Axis.of(4)).with(slices ? Axis.SLICE : Axis.TIME, headers.size());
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
                    Vector.read(header, record.offset("slice_dir", 12))));
          }
        });
    return headers;
  }
}
