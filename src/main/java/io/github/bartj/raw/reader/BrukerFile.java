package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.raw.reader.BrukerSlices.Slice;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/**
 * Cartesian raw data of Bruker's ParaVision 5 to 7. The file is bare samples. From the inside out
 * it loops over coils, the lines of an echo train, slices and echoes, trains, and repetitions.
 */
final class BrukerFile {
  static final ScanFormat FORMAT =
      new ScanFormat() {
        @Override
        public boolean recognises(InputFile input) {
          String name = String.valueOf(input.path().getFileName());
          return NAMES.contains(name)
              || (name.matches("ser|rawdata\\.job\\d+")
                  && Files.exists(input.path().resolveSibling("acqp")));
        }

        @Override
        public Source open(InputFile input, int measurement) throws IOException {
          ScanFormat.measurement(input, measurement, 1, 0);
          return new BrukerFile(input).source();
        }
      };

  private static final List<String> NAMES = List.of("fid", "rawdata.job0");
  private static final Pattern VERSION = Pattern.compile("PV[ -]?((\\d{1,3})(\\.\\d{1,2}){0,2})");
  private static final Pattern METHOD = Pattern.compile("<?(?:\\w{1,20}:)?(\\w{1,40})>?");

  /** Each belongs to echo-planar, radial or spiral methods alone. */
  private static final List<String> OTHER_READOUTS =
      List.of("PVM_EpiNShots", "NPro", "PVM_SpiralNbOfInterleaves");

  private static final int MAX_COILS = 1024;
  private static final int BLOCK_BYTES = 1024;
  private static final int ECHO = 4;
  private static final int PHASE = 5;
  private static final int REPETITION = 6;

  private final InputFile input;
  private final BrukerParameters scan;
  private final Protocol protocol = new Protocol();

  /** Whether it is a job's file, which has no padding. */
  private final boolean job;

  private final int dimensions;
  private final int samples;
  private final int coils;
  private final BrukerSteps steps;

  private BrukerFile(InputFile input) throws IOException {
    this.input = input;
    if (NAMES.stream().noneMatch(input.path()::endsWith)) {
      throw input.failure("is Bruker's, but an image's lines are in fid or rawdata.job0");
    }
    scan = new BrukerParameters(input.path());
    job = !input.path().endsWith("fid");
    Matcher version = VERSION.matcher(scan.text("ACQ_sw_version"));
    if (!version.find()) {
      throw scan.damaged("ACQ_sw_version names no version of ParaVision");
    }
    if (!version.group(2).matches("[567]")) {
      throw input.failure("is from ParaVision " + version.group(1) + ", but only 5 to 7 are read");
    }
    protocol.facts.put("format", "Bruker ParaVision " + version.group(1));
    double[] matrix = scan.numbers("PVM_EncMatrix");
    dimensions = scan.count("ACQ_dim");
    if (dimensions < 2
        || dimensions > 3
        || matrix.length != dimensions
        || scan.text("ACQ_dim_desc").contains("Spectroscopic")
        || OTHER_READOUTS.stream().anyMatch(scan::has)) {
      throw otherMethod();
    }
    samples = scan.counted("PVM_EncMatrix", matrix[0]);
    steps = BrukerSteps.of(scan, dimensions).orElseThrow(this::otherMethod);
    double lines = Arrays.stream(scan.numbers("ACQ_size")).skip(1).reduce(1, (a, b) -> a * b);
    if (scan.number(job ? "ACQ_jobs" : "ACQ_size", 0) != 2 * samples
        || (!job && lines != steps.count())) {
      throw otherMethod();
    }
    coils = scan.count("PVM_EncNReceivers");
    if (coils > MAX_COILS) {
      throw scan.damaged("they name more than " + MAX_COILS + " coils");
    }
  }

  /** The data file of a scan's folder. */
  static Optional<Path> dataIn(Path folder) {
    return Files.isRegularFile(folder.resolve("acqp"))
        ? NAMES.stream().map(folder::resolve).filter(Files::isRegularFile).findFirst()
        : Optional.empty();
  }

  private IOException otherMethod() {
    Matcher name = METHOD.matcher(scan.text("Method"));
    return input.failure(
        "was measured with the method "
            + (name.matches() ? name.group(1) : "(unnamed)")
            + ", whose readouts are not the Cartesian lines in 2D or 3D that bartj reads");
  }

  private Source source() throws IOException {
    double[] matrix = scan.numbers("PVM_Matrix", dimensions);
    double[] field = scan.numbers("PVM_Fov", dimensions);
    double[] oversampling = scan.numbers("PVM_AntiAlias", dimensions);
    int echo = (int) Math.round(samples * scan.number("PVM_EchoPosition", 50) / 100 - 0.01);
    echo = Math.clamp(echo, 0, samples);
    for (int axis = 0; axis < dimensions; axis++) {
      protocol.matrix[axis] = scan.counted("PVM_Matrix", matrix[axis]);
      protocol.field[axis] = Protocol.length(field[axis]);
      protocol.encodedField[axis] = Protocol.length(field[axis] * oversampling[axis]);
      if (protocol.field[axis] == 0 || protocol.encodedField[axis] < protocol.field[axis]) {
        throw scan.damaged("PVM_Fov and PVM_AntiAlias give no field of view");
      }
      protocol.encoded[axis] = axis == 0 ? samples : steps.size(axis - 1);
    }
    if (dimensions == 2) {
      protocol.field[2] = Protocol.length(scan.number("PVM_SliceThick", 0));
    }
    protocol.noteIfPlausible("TR", scan.number("PVM_RepetitionTime", 0), 1e6, "ms");
    protocol.noteIfPlausible("TE", scan.number("ACQ_echo_time", 0), 1e5, "ms");
    double[] echoTimes = scan.numbers("ACQ_echo_time");
    protocol.examination.time(
        scan.number("PVM_RepetitionTime", 0),
        counter -> counter < echoTimes.length ? echoTimes[counter] : 0,
        scan.number("ACQ_flip_angle", 0));
    List<Slice> slices = BrukerSlices.of(scan, scan.count("NSLICES"), dimensions == 3);
    for (int slice = 0; slice < slices.size(); slice++) {
      protocol.poses.put(slice, slices.get(slice).pose());
    }
    return new ReadoutSource(input.path(), protocol, readouts(slices, echo));
  }

  private List<Readout> readouts(List<Slice> slices, int echo) throws IOException {
    int[] order = objectOrder(slices.size());
    // Images are numbered by echo, then by slice, and then by movie frame.
    int each = order.length / slices.size();
    int echoes = scan.has("ACQ_n_echo_images") ? scan.count("ACQ_n_echo_images") : each;
    if (each % echoes != 0) {
      throw scan.damaged("ACQ_n_echo_images does not divide a slice's " + each + " images");
    }
    int train = scan.count("ACQ_phase_factor");
    if (steps.count() % train != 0) {
      throw otherMethod();
    }
    Numbers numbers = numbers();
    int coilBytes = samples * numbers.bytes();
    boolean padded = !job && scan.text("GO_block_size").equals("Standard_KBlock_Format");
    int unit = padded ? BLOCK_BYTES : 1;
    long stride = Math.ceilDiv((long) coilBytes * coils, unit) * unit;
    long count = count((long) steps.count() * order.length, stride);
    // Methods declare the frames that they measure within a slice as echoes.
    boolean movie = echoes == each && echoes == scan.count("PVM_NMovieFrames");
    boolean alternates = scan.text("EchoAcqMode").equals("allEchoes");
    double[] scaling =
        scan.has("PVM_EncChanScaling")
            ? scan.numbers("PVM_EncChanScaling", coils)
            : DoubleStream.generate(() -> 1).limit(coils).toArray();
    int[] centre = {steps.centre(0), steps.centre(1)};
    List<Readout> readouts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int object = order[i / train % order.length];
      int turn = i / train / order.length * train + i % train;
      int line = steps.steps()[0][turn % steps.count()];
      int partition = steps.steps()[1][turn % steps.count()];
      int slice = object / echoes % slices.size();
      char[] counters = new char[Readout.SEGMENT + 1];
      counters[Readout.LINE] = (char) (line + centre[0]);
      counters[Readout.PARTITION] = (char) (partition + centre[1]);
      counters[Readout.SLICE] = (char) slice;
      counters[PHASE] = (char) (object / echoes / slices.size());
      counters[movie ? PHASE : ECHO] += (char) (object % echoes);
      counters[REPETITION] = (char) (turn / steps.count());
      boolean reversed = alternates && object % echoes % 2 == 1;
      char sample = Readout.centreAfterReversal(echo, samples, reversed);
      readouts.add(
          new Readout(
              Kind.IMAGE,
              i * stride,
              coilBytes,
              samples,
              coils,
              reversed,
              new char[] {sample, (char) centre[0], (char) centre[1]},
              counters,
              0,
              0,
              gains(scaling, slices.get(slice).offsets(), line, partition),
              numbers));
    }
    return readouts;
  }

  /** For each image in the order of measurement, its number among all slices' echoes. */
  private int[] objectOrder(int slices) throws IOException {
    double[] order = scan.numbers("ACQ_obj_order", scan.count("NI"));
    double[] sorted = Arrays.stream(order).sorted().toArray();
    for (int i = 0; i < sorted.length; i++) {
      if (sorted[i] != i || sorted.length % slices != 0) {
        throw scan.damaged("ACQ_obj_order is no order of " + slices + " slices' images");
      }
    }
    return Arrays.stream(order).mapToInt(object -> (int) object).toArray();
  }

  /** The number of readouts, which the file must hold exactly. */
  private long count(long perRepetition, long stride) throws IOException {
    long planned = perRepetition * scan.count("NR");
    if (planned > Readout.MAX_COUNT) {
      throw input.failure("has more than 2^24 readouts");
    }
    // A series that was stopped keeps the repetitions that it completed.
    long completed =
        perRepetition * Math.clamp((long) scan.number("ACQ_nr_completed", 0), 0, scan.count("NR"));
    long count = completed > 0 && input.size() == completed * stride ? completed : planned;
    if (input.size() != count * stride) {
      throw input.failure(
          "is cut short, or has readouts that its parameters do not describe: it has "
              + input.size()
              + " bytes, and they give "
              + count * stride);
    }
    return count;
  }

  private Numbers numbers() throws IOException {
    ElementType type =
        switch (scan.text("GO_raw_data_format")) {
          case "GO_32BIT_SGN_INT" -> ElementType.INT32;
          case "GO_16BIT_SGN_INT" -> ElementType.INT16;
          case "GO_32BIT_FLOAT" -> ElementType.FLOAT32;
          default -> throw scan.damaged("GO_raw_data_format names no type of number");
        };
    ByteOrder order =
        switch (scan.text("BYTORDA")) {
          case "little" -> ByteOrder.LITTLE_ENDIAN;
          case "big" -> ByteOrder.BIG_ENDIAN;
          default -> throw scan.damaged("BYTORDA names no order of bytes");
        };
    return new Numbers(type, order, Numbers.Role.PAIRS);
  }

  /** Each coil's factor, with the phase that moves the slice's centre to the image's. */
  private float[] gains(double[] scaling, double[] offsets, int line, int partition) {
    double turns = line * offsets[0] / protocol.encodedField[1];
    turns += dimensions == 3 ? partition * offsets[1] / protocol.encodedField[2] : 0;
    double real = Math.cos(2 * Math.PI * turns);
    double imaginary = -Math.sin(2 * Math.PI * turns);
    float[] gains = new float[2 * coils];
    for (int coil = 0; coil < coils; coil++) {
      gains[2 * coil] = (float) (scaling[coil] * real);
      gains[2 * coil + 1] = (float) (scaling[coil] * imaginary);
    }
    return gains;
  }
}
