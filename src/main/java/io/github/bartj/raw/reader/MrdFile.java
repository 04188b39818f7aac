package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.Hdf5Record;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Source;
import io.jhdf.api.Dataset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Raw data in the ISMRM's format: an HDF5 group with a table of readouts and an XML header. */
final class MrdFile {
  static final ScanFormat FORMAT =
      new ScanFormat() {
        @Override
        public boolean recognises(InputFile input) throws IOException {
          return Hdf5.recognises(input) && Hdf5.use(input.path(), hdf -> !groups(hdf).isEmpty());
        }

        @Override
        public Source open(InputFile input, int measurement) throws IOException {
          return Hdf5.use(input.path(), hdf -> measurement(hdf, measurement));
        }
      };

  private static final long NOISE = flag(19);
  private static final long CALIBRATION = flag(20);
  private static final long CALIBRATION_AND_IMAGE = flag(21);
  private static final long REVERSED = flag(22);
  private static final long PHASE_CORRECTION = flag(24);
  private static final long DUMMY = flag(27);
  private static final long NAVIGATOR = flag(23) | flag(26) | flag(28);
  private static final long STABILISATION = flag(30) | flag(31);
  private static final long COIL_CORRECTION = flag(29);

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

  /** The numbers of the readouts in each encoding space, and of those marked as coil correction. */
  private final Map<Integer, BitSet> spaces = new TreeMap<>();

  private final BitSet marked = new BitSet();

  /** By encoding space, and then by slice. */
  private final Map<Integer, Map<Integer, Pose>> poses = new TreeMap<>();

  private MrdFile(Hdf5 file, String group) throws IOException {
    this.file = file;
    Dataset xml = file.datasets().get(group + "xml");
    this.header = new MrdHeader(file, xml);
    this.fields = new Hdf5Record(file.input(), table(file, group).getDataType());
    this.heap = new GlobalHeap(file);
    for (int i = 0; i < counterOffsets.length; i++) {
      counterOffsets[i] =
          i < COUNTERS.size()
              ? fields.offset("head.idx." + COUNTERS.get(i), 2)
              : fields.offset("head.idx.user", 2 * USER_COUNTERS) + 2 * (i - COUNTERS.size());
    }
  }

  /** The groups that hold raw data, each with its closing slash, and 2 before 10. */
  private static List<String> groups(Hdf5 file) {
    List<String> groups = new ArrayList<>();
    file.datasets()
        .forEach(
            (path, dataset) -> {
              if (("/" + path).endsWith("/data")
                  && new Hdf5Record(file.input(), dataset.getDataType()).has("head.idx")) {
                groups.add(path.substring(0, path.length() - "data".length()));
              }
            });
    groups.sort(Comparator.comparingLong(MrdFile::suffix));
    return groups;
  }

  /** The number that Siemens' converter appends to each measurement's group, or 0. */
  private static long suffix(String group) {
    return group.matches(".*_[0-9]{1,9}/") ? Long.parseLong(group.replaceAll(".*_|/", "")) : 0;
  }

  /** Of numbered groups the last is the scan, as in twix. Of others it is the largest. */
  private static Source measurement(Hdf5 file, int number) throws IOException {
    List<String> groups = groups(file);
    boolean numbered = suffix(groups.getLast()) > 0;
    String main =
        numbered
            ? groups.getLast()
            : Collections.max(groups, Comparator.comparingLong(one -> table(file, one).getSize()));
    int chosen = ScanFormat.measurement(file.input(), number, groups.size(), groups.indexOf(main));
    MrdFile reader = new MrdFile(file, groups.get(chosen));
    reader.protocol.facts.put("format", "MRD (ISMRMRD) raw data");
    if (groups.size() > 1) {
      reader.protocol.facts.put("measurement", chosen + " of 0 to " + (groups.size() - 1));
    }
    List<Readout> readouts = reader.read(table(file, groups.get(chosen)));
    for (int earlier = chosen - 1;
        numbered && earlier >= 0 && Census.lacksNoise(readouts);
        earlier--) {
      String group = groups.get(earlier);
      Census.borrowNoise(readouts, new MrdFile(file, group).read(table(file, group)));
    }
    return new ReadoutSource(file.input().path(), reader.protocol, readouts);
  }

  private static Dataset table(Hdf5 file, String group) {
    return Objects.requireNonNull(file.datasets().get(group + "data"));
  }

  private static long flag(int number) {
    return 1L << (number - 1);
  }

  private List<Readout> read(Dataset table) throws IOException {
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
    // The lowest space is the scan's own; later ones hold field maps, navigators and references.
    int own = poses.keySet().stream().findFirst().orElse(0);
    header.describe(own, protocol);
    protocol.poses.putAll(poses.getOrDefault(own, Map.of()));
    spaces.forEach(
        (space, numbers) ->
            numbers.stream()
                .filter(i -> space != own && isOfOtherScan(readouts.get(i)))
                .forEach(i -> readouts.set(i, Readout.unused(Kind.OTHER_ENCODING))));
    CoilCorrectionFlag.settle(readouts, marked, protocol, new Probe(file.input()));
    List<Readout> image = readouts.stream().filter(one -> one.use() == Kind.IMAGE).toList();
    if (protocol.cartesian && !image.isEmpty()) {
      protocol.oversampleTo(Sorter.readoutLength(image, 0));
      if (image.stream().anyMatch(Readout::reversed)) {
        header.describeRamps(own, protocol);
      }
    }
    return readouts;
  }

  private boolean isOfOtherScan(Readout readout) {
    return readout.use() == Kind.IMAGE
        || (readout.use() == Kind.CALIBRATION && !protocol.cartesian);
  }

  private void add(ByteBuffer record) throws IOException {
    long flags = record.getLong(fields.offset("head.flags", 8));
    int data = fields.offset("data", GlobalHeap.REFERENCE_BYTES);
    int space = count(record, "head.encoding_space_ref");
    int values = record.getInt(data) >>> 1;
    int stored = count(record, "head.number_of_samples");
    int coils = count(record, "head.active_channels");
    Kind kind = values == 0 && (stored == 0 || coils == 0) ? Kind.EMPTY : kind(flags);
    if (!kind.hasUse()) {
      readouts.add(Readout.unused(kind));
      return;
    }
    if (coils == 0) {
      coils = stored > 0 ? values / stored : coilsAmong(values, space);
    }
    stored = stored > 0 ? stored : values / coils;
    int skipped = count(record, "head.discard_pre");
    int samples = stored - skipped - count(record, "head.discard_post");
    int trajectory = fields.offset("traj", GlobalHeap.REFERENCE_BYTES);
    int dimensions = count(record, "head.trajectory_dimensions");
    dimensions =
        dimensions > 0 || stored == 0
            ? dimensions
            : (record.getInt(trajectory) & Integer.MAX_VALUE) / stored;
    char[] counters = new char[counterOffsets.length];
    for (int i = 0; i < counters.length; i++) {
      counters[i] = record.getChar(counterOffsets[i]);
    }
    long bytes = (long) stored * coils * View.ELEMENT;
    if (samples < 1
        || coils < 1
        || Math.max(stored, coils) > Character.MAX_VALUE
        || dimensions > MAX_DIMENSIONS
        || bytes > MAX_READOUT_BYTES) {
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
    long at = heap.locate(record, data, bytes);
    long pointBytes = record.getInt(trajectory) == 0 ? 0 : (long) dimensions * Float.BYTES;
    char[] lines = centres.computeIfAbsent(space, header::centre);
    boolean reversed = (flags & REVERSED) != 0;
    char centre =
        Readout.centreAfterReversal(
            count(record, "head.center_sample") - skipped, samples, reversed);
    spaces.computeIfAbsent(space, _ -> new BitSet()).set(readouts.size());
    marked.set(readouts.size(), (flags & COIL_CORRECTION) != 0);
    readouts.add(
        new Readout(
            kind,
            at + (long) skipped * View.ELEMENT,
            stored * View.ELEMENT,
            samples,
            coils,
            reversed,
            new char[] {centre, lines[0], lines[1]},
            counters,
            pointBytes == 0
                ? 0
                : heap.locate(record, trajectory, stored * pointBytes) + skipped * pointBytes,
            pointBytes == 0 ? 0 : dimensions,
            null,
            Readout.FLOATS));
    if (readouts.getLast().use() == Kind.IMAGE) {
      Map<Integer, Pose> known = poses.computeIfAbsent(space, _ -> new HashMap<>());
      if (!known.containsKey((int) counters[Readout.SLICE])) {
        known.put((int) counters[Readout.SLICE], pose(record));
      }
    }
  }

  /** Some converters leave a readout's sizes at 0. The XML header then gives one of them. */
  private int coilsAmong(int values, int space) {
    int coils = header.coils();
    int samples = header.samples(space);
    if (coils > 0 && values % coils == 0) {
      return coils;
    }
    return samples > 0 && values % samples == 0 ? values / samples : 1;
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
    if ((flags & (DUMMY | STABILISATION)) != 0) {
      return (flags & DUMMY) != 0 ? Kind.DUMMY : Kind.STABILISATION;
    }
    if ((flags & NAVIGATOR) != 0) {
      return Kind.NAVIGATOR;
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
