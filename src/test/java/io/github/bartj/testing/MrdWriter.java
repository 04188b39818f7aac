package io.github.bartj.testing;

import static io.github.bartj.internal.files.Hdf5Writer.FLOAT;
import static io.github.bartj.internal.files.Hdf5Writer.FLOATS;
import static io.github.bartj.internal.files.Hdf5Writer.U16;
import static io.github.bartj.internal.files.Hdf5Writer.U32;
import static io.github.bartj.internal.files.Hdf5Writer.U64;
import static io.github.bartj.internal.files.Hdf5Writer.bytesOf;
import static io.github.bartj.internal.files.Hdf5Writer.compound;
import static io.github.bartj.internal.files.Hdf5Writer.join;
import static io.github.bartj.internal.files.Hdf5Writer.pack;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5Writer;
import io.github.bartj.internal.files.Hdf5Writer.Datatype;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One measurement of an MRD file. Its header has voxels of {@link #VOXEL_MM} unless told. */
public final class MrdWriter {
  public static final long NOISE = 1L << 18;
  public static final long CALIBRATION = 1L << 19;
  public static final long CALIBRATION_AND_IMAGE = 1L << 20;
  public static final long REVERSED = 1L << 21;
  public static final long PHASE_CORRECTION = 1L << 23;
  public static final long DUMMY = 1L << 26;
  public static final long COIL_CORRECTION = 1L << 28;

  public static final int LINE = 0;
  public static final int PARTITION = 1;
  public static final int AVERAGE = 2;
  public static final int SLICE = 3;
  public static final int ECHO = 4;
  public static final int REPETITION = 6;
  public static final int SET = 7;

  /** The user's counters in which Siemens' converter puts the centre. */
  public static final int CENTRE_LINE = 14;

  public static final int CENTRE_PARTITION = 15;

  public static final double VOXEL_MM = 5;

  private static final Datatype COUNTERS =
      compound(
          "kspace_encode_step_1 kspace_encode_step_2 average slice contrast phase repetition set"
              + " segment",
          U16,
          "user",
          U16.times(8));

  /** In the order of the format's own header. */
  private static final Datatype HEAD =
      compound(
          "version",
          U16,
          "flags",
          U64,
          "measurement_uid scan_counter acquisition_time_stamp",
          U32,
          "physiology_time_stamp",
          U32.times(3),
          "number_of_samples available_channels active_channels",
          U16,
          "channel_mask",
          U64.times(16),
          "discard_pre discard_post center_sample encoding_space_ref trajectory_dimensions",
          U16,
          "sample_time_us",
          FLOAT,
          "position read_dir phase_dir slice_dir patient_table_position",
          FLOAT.times(3),
          "idx",
          COUNTERS,
          "user_int",
          U32.times(8),
          "user_float",
          FLOAT.times(8));

  /** What the next readouts get. */
  public final int[] counters = new int[17];

  /** 0 stands for half of the samples. */
  public int centreSample;

  public int encodingSpace;

  /** Whether the counts of samples and coils are left at 0. */
  public boolean withoutSizes;

  /** The position, then the read, phase and slice directions. */
  public float[] pose = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};

  private final StringBuilder xml = new StringBuilder();
  private final List<Acquisition> acquisitions = new ArrayList<>();

  private record Acquisition(byte[] head, float[] trajectory, float[] samples) {}

  /** Adds XML below the header's root. */
  public MrdWriter header(String elements) {
    xml.append(elements);
    return this;
  }

  /** Adds an encoding space whose centre is at half of each size, with more XML inside it. */
  public MrdWriter encoding(String trajectory, Shape encoded, Shape image, String... more) {
    return encoding(
        trajectory,
        space("encoded", encoded, VOXEL_MM),
        space("recon", image, VOXEL_MM),
        centre(encoded.size(1) / 2, encoded.size(2) / 2),
        String.join("", more));
  }

  /** Adds an encoding space of these elements, such as {@link #space} and {@link #centre} give. */
  public MrdWriter encoding(String trajectory, String... elements) {
    return header(tag("encoding", tag("trajectory", trajectory) + String.join("", elements)));
  }

  /** The {@code encoded} or the {@code recon} space. */
  public static String space(String which, Shape matrix, double voxel) {
    return tag(
        which + "Space",
        tag("matrixSize", vector(matrix.size(0), matrix.size(1), matrix.size(2)))
            + tag(
                "fieldOfView_mm",
                vector(voxel * matrix.size(0), voxel * matrix.size(1), voxel * matrix.size(2))));
  }

  public static String centre(long line, long partition) {
    return tag(
        "encodingLimits",
        tag("kspace_encoding_step_1/center", line)
            + tag("kspace_encoding_step_2/center", partition));
  }

  public static String vector(Object x, Object y, Object z) {
    return tag("x", x) + tag("y", y) + tag("z", z);
  }

  /** Nested elements, such as {@code parallelImaging/calibrationMode}, around their content. */
  public static String tag(String path, Object content) {
    String text = content.toString();
    for (String name : List.of(path.split("/", -1)).reversed()) {
      text = "<" + name + ">" + text + "</" + name + ">";
    }
    return text;
  }

  public MrdWriter at(int counter, int value) {
    counters[counter] = value;
    return this;
  }

  /**
   * Adds the samples along axis 0 of the coils along axis 3; {@link #REVERSED} stores them
   * backwards. The trajectory has each stored sample's coordinates in turn.
   */
  public MrdWriter add(long flags, ComplexArray line, float... trajectory) {
    long samples = withoutSizes ? 0 : line.size(Axis.READ);
    long coils = withoutSizes ? 0 : line.size(Axis.COIL);
    long centre = centreSample > 0 ? centreSample : samples / 2;
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    head.writeBytes(pack(1, 2, flags, 8, 0, 24, samples, 2, coils, 2, coils, 2, 0, 132));
    head.writeBytes(pack(centre, 2, encodingSpace, 2, trajectory.length / line.size(Axis.READ), 2));
    head.writeBytes(join(bytesOf(5), bytesOf(pose), new byte[12]));
    Arrays.stream(counters).forEach(value -> head.writeBytes(pack(value, 2)));
    head.writeBytes(new byte[64]);
    ComplexArray stored = (flags & REVERSED) == 0 ? line : line.flip(Axis.READ);
    acquisitions.add(new Acquisition(head.toByteArray(), trajectory, stored.toFloatArray()));
    return this;
  }

  /** Adds each line of one frame, counted in the given counter. */
  public MrdWriter addAll(int counter, ComplexArray kspace) {
    for (int line = 0; line < kspace.size(Axis.PHASE1); line++) {
      at(counter, line).add(0, kspace.slice(Axis.PHASE1, line));
    }
    return this;
  }

  /** Writes one measurement as {@code dataset}, and several as {@code dataset_1} and so on. */
  public static Path write(Path file, MrdWriter... measurements) throws IOException {
    Hdf5Writer hdf = new Hdf5Writer(0);
    Map<String, Long> groups = new TreeMap<>();
    for (MrdWriter one : measurements) {
      String suffix = measurements.length == 1 ? "" : "_" + (groups.size() + 1);
      groups.put("dataset" + suffix, one.group(hdf));
    }
    try (WritableByteChannel channel = Channels.newChannel(Files.newOutputStream(file))) {
      hdf.write(channel, hdf.group(groups), _ -> {});
    }
    return file;
  }

  private long group(Hdf5Writer hdf) {
    ByteArrayOutputStream table = new ByteArrayOutputStream();
    for (Acquisition one : acquisitions) {
      table.writeBytes(one.head);
      table.writeBytes(hdf.store(bytesOf(one.trajectory), one.trajectory.length));
      table.writeBytes(hdf.store(bytesOf(one.samples), one.samples.length));
    }
    long data =
        hdf.dataset(compound("head", HEAD, "traj", FLOATS, "data", FLOATS), table.toByteArray());
    byte[] text = tag("ismrmrdHeader", xml).getBytes(UTF_8);
    long header = hdf.dataset(Hdf5Writer.TEXT, hdf.store(text, text.length));
    return hdf.group(new TreeMap<>(Map.of("data", data, "xml", header)));
  }
}
