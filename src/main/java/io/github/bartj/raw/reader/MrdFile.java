package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.Hdf5Record;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.Scan;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Source;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Raw data in the ISMRM's format: an HDF5 group with a table of readouts and an XML header. */
public final class MrdFile {
  private static final long NOISE = flag(19);
  private static final long CALIBRATION = flag(20);
  private static final long CALIBRATION_AND_IMAGE = flag(21);
  private static final long REVERSED = flag(22);
  private static final long PHASE_CORRECTION = flag(24);
  private static final long DUMMY = flag(27);

  /** Navigators, two kinds of feedback, surface-coil correction and phase stabilisation. */
  private static final long AUXILIARY =
      flag(23) | flag(26) | flag(28) | flag(29) | flag(30) | flag(31);

  private static final int MAX_DIMENSIONS = 16;
  private static final int MAX_READOUT_BYTES = 1 << 30;
  private static final int USER_COUNTERS = 8;
  private static final List<String> COUNTERS =
      List.of(
          "kspace_encode_step_1",
          "kspace_encode_step_2",
          "average",
          "slice",
          "contrast",
          "phase",
          "repetition",
          "set",
          "segment");

  private final Hdf5 file;
  private final MrdHeader header;
  private final Hdf5Record fields;
  private final GlobalHeap heap;
  private final int[] counterOffsets = new int[COUNTERS.size() + USER_COUNTERS];
  private final Protocol protocol = new Protocol();
  private final List<Readout> readouts = new ArrayList<>();
  private final Map<Integer, char[]> centres = new HashMap<>();

  /** The encoding of the first image line. Those of others are another scan's. */
  private int encoding = -1;

  private MrdFile(Hdf5 file, String group) throws IOException {
    this.file = file;
    Dataset xml = file.datasets().get(group + "xml");
    this.header = new MrdHeader(file.input(), xml == null ? "<none/>" : file.text(xml));
    this.fields = new Hdf5Record(file.input(), table(file, group).getDataType());
    this.heap = new GlobalHeap(file);
    for (int i = 0; i < counterOffsets.length; i++) {
      counterOffsets[i] =
          i < COUNTERS.size()
              ? fields.offset("head.idx." + COUNTERS.get(i), 2)
              : fields.offset("head.idx.user", 2 * USER_COUNTERS) + 2 * (i - COUNTERS.size());
    }
  }

  /** The groups that hold raw data, each with its closing slash. */
  public static List<String> groups(Hdf5 file) {
    List<String> groups = new ArrayList<>();
    file.datasets()
        .forEach(
            (path, dataset) -> {
              if (("/" + path).endsWith("/data")
                  && new Hdf5Record(file.input(), dataset.getDataType()).has("head.idx")) {
                groups.add(path.substring(0, path.length() - "data".length()));
              }
            });
    return groups;
  }

  /** Opens one of the groups. The default, -1, is the one with most readouts. */
  public static Source open(Hdf5 file, int number) throws IOException {
    List<String> groups = groups(file);
    String largest =
        groups.stream()
            .max(Comparator.comparingLong(group -> table(file, group).getSize()))
            .orElseThrow();
    int chosen = Scan.measurement(file.input(), number, groups.size(), groups.indexOf(largest));
    MrdFile reader = new MrdFile(file, groups.get(chosen));
    reader.protocol.facts.put("format", "MRD (ISMRMRD) raw data");
    if (groups.size() > 1) {
      reader.protocol.facts.put("measurement", chosen + " of 0 to " + (groups.size() - 1));
    }
    return reader.read(table(file, groups.get(chosen)));
  }

  private static Dataset table(Hdf5 file, String group) {
    return Objects.requireNonNull(file.datasets().get(group + "data"));
  }

  private static long flag(int number) {
    return 1L << (number - 1);
  }

  private Source read(Dataset table) throws IOException {
    long[] sizes = file.sizes(table);
    if (sizes.length != 1 || sizes[0] > Readout.MAX_COUNT) {
      throw file.input().failure("its table is not one list of at most 2^24 readouts");
    }
    int bytes = table.getDataType().getSize();
    file.visit(
        table,
        0,
        sizes[0],
        (_, run) -> {
          for (int at = 0; at < run.limit(); at += bytes) {
            add(run.slice(at, bytes).order(ByteOrder.LITTLE_ENDIAN));
          }
        });
    header.describe(Math.max(encoding, 0), protocol);
    return new ReadoutSource(file.input().path(), protocol, readouts);
  }

  private void add(ByteBuffer record) throws IOException {
    long flags = record.getLong(fields.offset("head.flags", 8));
    int stored = count(record, "head.number_of_samples");
    int coils = count(record, "head.active_channels");
    int skipped = count(record, "head.discard_pre");
    int samples = stored - skipped - count(record, "head.discard_post");
    int dimensions = count(record, "head.trajectory_dimensions");
    int space = count(record, "head.encoding_space_ref");
    Kind kind = stored == 0 || coils == 0 ? Kind.OTHER : kind(flags);
    boolean image = kind == Kind.IMAGE || kind == Kind.IMAGE_AND_CALIBRATION;
    encoding = image && encoding < 0 ? space : encoding;
    char[] counters = new char[counterOffsets.length];
    for (int i = 0; i < counters.length; i++) {
      counters[i] = record.getChar(counterOffsets[i]);
    }
    if (kind == Kind.OTHER || (image && space != encoding)) {
      readouts.add(
          new Readout(Kind.OTHER, 0, 0, stored, coils, false, new char[3], counters, 0, 0));
      return;
    }
    long bytes = (long) stored * coils * View.ELEMENT;
    if (samples < 1 || dimensions > MAX_DIMENSIONS || bytes > MAX_READOUT_BYTES) {
      throw file.input()
          .failure(
              "is damaged: readout "
                  + readouts.size()
                  + " keeps "
                  + samples
                  + " samples of "
                  + coils
                  + " coils with "
                  + dimensions
                  + " coordinates");
    }
    long at = heap.locate(record, fields.offset("data", GlobalHeap.REFERENCE_BYTES), bytes);
    int trajectory = fields.offset("traj", GlobalHeap.REFERENCE_BYTES);
    long pointBytes = record.getInt(trajectory) == 0 ? 0 : (long) dimensions * Float.BYTES;
    char[] lines = centres.computeIfAbsent(space, header::centre);
    char centre = (char) Math.max(0, count(record, "head.center_sample") - skipped);
    readouts.add(
        new Readout(
            kind,
            at + (long) skipped * View.ELEMENT,
            stored * View.ELEMENT,
            samples,
            coils,
            (flags & REVERSED) != 0,
            new char[] {centre, lines[0], lines[1]},
            counters,
            pointBytes == 0
                ? 0
                : heap.locate(record, trajectory, stored * pointBytes) + skipped * pointBytes,
            pointBytes == 0 ? 0 : dimensions));
    if (image && !protocol.poses.containsKey((int) counters[Readout.SLICE])) {
      protocol.poses.put((int) counters[Readout.SLICE], pose(record));
    }
  }

  private int count(ByteBuffer record, String field) throws IOException {
    return record.getChar(fields.offset(field, 2));
  }

  private static Kind kind(long flags) {
    boolean calibrationOnly = (flags & (CALIBRATION | CALIBRATION_AND_IMAGE)) == CALIBRATION;
    if ((flags & NOISE) != 0) {
      return Kind.NOISE;
    }
    if ((flags & (PHASE_CORRECTION | DUMMY)) == PHASE_CORRECTION) {
      return calibrationOnly ? Kind.CALIBRATION_PHASE_CORRECTION : Kind.PHASE_CORRECTION;
    }
    if ((flags & (AUXILIARY | DUMMY)) != 0) {
      return Kind.OTHER;
    }
    if ((flags & CALIBRATION_AND_IMAGE) != 0) {
      return Kind.IMAGE_AND_CALIBRATION;
    }
    return calibrationOnly ? Kind.CALIBRATION : Kind.IMAGE;
  }

  /** Siemens' converter copies both the samples and the directions from twix. */
  private Pose pose(ByteBuffer record) throws IOException {
    Pose pose =
        new Pose(
            Vector.read(record, fields.offset("head.position", 12)),
            Vector.read(record, fields.offset("head.read_dir", 12)),
            Vector.read(record, fields.offset("head.phase_dir", 12)),
            Vector.read(record, fields.offset("head.slice_dir", 12)));
    return header.isFromSiemens() ? pose.ofSiemens() : pose;
  }
}
