package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Reading;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A fastMRI file: sorted k-space of slices, coils (if several), readout samples and lines. */
record FastMriSource(
    Path file,
    long[] stored,
    Shape shape,
    Encoding encoding,
    Map<String, String> facts,
    List<Obstacle> obstacles,
    ImageHeader header)
    implements Source {
  private static final String KSPACE = "kspace";
  private static final String HEADER = "ismrmrd_header";

  static final ScanFormat FORMAT =
      new ScanFormat() {
        @Override
        public boolean recognises(InputFile input) throws IOException {
          return Hdf5.recognises(input)
              && Hdf5.use(
                  input.path(),
                  hdf -> hdf.datasets().keySet().containsAll(List.of(KSPACE, HEADER)));
        }

        @Override
        public Source open(InputFile input, int measurement) throws IOException {
          ScanFormat.measurement(input, measurement, 1, 0);
          return Hdf5.use(input.path(), FastMriSource::of);
        }
      };

  private static Source of(Hdf5 file) throws IOException {
    Dataset kspace = dataset(file, KSPACE);
    long[] sizes = file.sizes(kspace);
    boolean complex =
        Hdf5.numbers(kspace.getDataType()).filter(n -> n.role() == Numbers.Role.PAIRS).isPresent();
    if (!complex
        || sizes.length < 3
        || sizes.length > 4
        || Arrays.stream(sizes).anyMatch(n -> n < 1)) {
      throw file.input()
          .failure(
              "fastMRI's k-space is complex, of slices, coils, rows and columns, but this has sizes "
                  + Arrays.toString(sizes)
                  + (complex ? "" : " and other elements"));
    }
    Shape shape =
        Shape.of(
                sizes[sizes.length - 2],
                sizes[sizes.length - 1],
                1,
                sizes.length == 4 ? sizes[1] : 1)
            .with(Axis.SLICE, sizes[0]);
    Protocol protocol = new Protocol();
    protocol.facts.put("format", "fastMRI");
    new MrdHeader(file, dataset(file, HEADER)).describe(0, protocol);
    protocol.cartesian = true;
    protocol.cropOnly = true;
    Encoding encoding = protocol.encoding(shape, List.of());
    return new FastMriSource(
        file.input().path(),
        sizes,
        shape,
        encoding,
        protocol.facts,
        protocol.obstacles,
        protocol.examination.header(List.of(0), protocol.field[2]));
  }

  @Override
  public ComplexArray read(Part part, Region region) throws IOException {
    Shape transposed = Shape.of(shape.size(1), shape.size(0), 1, shape.size(Axis.COIL));
    try (ComplexArray slices = ComplexArray.allocate(region.size());
        ComplexArray slice = ComplexArray.allocate(transposed)) {
      for (long i : Rounds.of(slices.size(Axis.SLICE))) {
        Reading<Boolean> copy = () -> readSlice(region.start(Axis.SLICE) + i, slice);
        Pool.alone(copy::unchecked);
        slices.slice(Axis.SLICE, i).copyFrom(slice.transpose(Axis.READ, Axis.PHASE1));
      }
      return slices.share();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private boolean readSlice(long number, ComplexArray slice) throws IOException {
    return Hdf5.use(
        file,
        hdf -> {
          Dataset kspace = hdf.datasets().get(KSPACE);
          if (kspace == null || !Arrays.equals(hdf.sizes(kspace), stored)) {
            throw hdf.input().failure("has changed since it was opened");
          }
          hdf.read(kspace, number, number + 1, View.of(slice).address());
          return true;
        });
  }

  private static Dataset dataset(Hdf5 file, String name) {
    return Objects.requireNonNull(file.datasets().get(name));
  }
}
