package io.github.bartj.raw.reader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Siemens' raw data. A VB file is one measurement, with a header before each coil's samples. From
 * VD on, a table lists several, and each readout has one header and a short one for each coil.
 */
final class TwixFile {
  static final ScanFormat FORMAT =
      new ScanFormat() {
        @Override
        public boolean recognises(InputFile input) throws IOException {
          return TwixFile.recognises(input);
        }

        // The main measurement is the last; the earlier ones are its adjustments.
        @Override
        public Source open(InputFile input, int measurement) throws IOException {
          return new TwixFile(input).measurement(measurement);
        }
      };

  private static final int MAX_MEASUREMENTS = 64;
  private static final int MAX_TEXT_BYTES = 1 << 26;
  private static final int MAX_COILS = 1024;
  private static final int TABLE_ENTRY_BYTES = 152;

  private static final long END = 1L;
  private static final long FEEDBACK = 1L << 1 | 1L << 2;
  private static final long SYNC = 1L << 5;
  private static final long RAW_DATA_CORRECTION = 1L << 10;
  private static final long LAST_IN_MEASUREMENT = 1L << 11;
  private static final long PHASE_STABILISATION = 1L << 14 | 1L << 15;
  private static final long PHASE_CORRECTION = 1L << 21;
  private static final long REFERENCE = 1L << 22;
  private static final long REFERENCE_AND_IMAGE = 1L << 23;
  private static final long REFLECTED = 1L << 24;
  private static final long NOISE = 1L << 25;
  private static final long DUMMY = 1L << 51;
  private static final long FID_NAVIGATOR = 1L << 60;

  /** Where each of {@link Readout}'s counters is among the fourteen of a header. */
  private static final int[] COUNTERS = {0, 3, 1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13};

  private final InputFile input;
  private final boolean tabled;

  /** Where a measurement lies, and whether the table gave its length. */
  private record Extent(long start, long end, boolean declared) {}

  private TwixFile(InputFile input) throws IOException {
    this.input = input;
    this.tabled = input.read(0, 4, "its start").getInt() == 0;
  }

  /** Twix has no signature, but it starts with a count, and then a table or a section's name. */
  private static boolean recognises(InputFile input) throws IOException {
    if (input.size() < 32) {
      return false;
    }
    ByteBuffer start = input.read(0, 32, "its start");
    int count = start.getInt(4);
    if (count < 0 || count > MAX_MEASUREMENTS) {
      return false;
    }
    boolean named = input.path().toString().toLowerCase(Locale.ROOT).endsWith(".dat");
    return start.getInt(0) == 0
        ? count > 0 && (named || start.getLong(16) >= 8 + TABLE_ENTRY_BYTES)
        : named || ISO_8859_1.decode(start.position(8)).toString().matches("(?s)[A-Za-z]{4,}\0.*");
  }

  private Source measurement(int number) throws IOException {
    List<Extent> table = table();
    int chosen = ScanFormat.measurement(input, number, table.size(), table.size() - 1);
    Protocol protocol = new Protocol();
    protocol.facts.put("format", "Siemens twix, " + (tabled ? "VD or later" : "VB"));
    if (table.size() > 1) {
      protocol.facts.put("measurement", chosen + " of 0 to " + (table.size() - 1));
    }
    String text = text(table.get(chosen));
    CoilGains gains = new CoilGains(text);
    List<Readout> readouts = readouts(table.get(chosen), protocol, gains);
    TwixProtocol.describe(text, readouts, protocol);
    gains.describe(readouts, protocol);
    for (int earlier = chosen - 1; earlier >= 0 && Census.lacksNoise(readouts); earlier--) {
      Census.borrowNoise(readouts, readouts(table.get(earlier), new Protocol(), new CoilGains("")));
    }
    return new ReadoutSource(input.path(), protocol, readouts);
  }

  private List<Extent> table() throws IOException {
    if (!tabled) {
      return List.of(new Extent(0, input.size(), false));
    }
    int count = input.read(4, 4, "its table").getInt();
    // An entry also holds the patient's name, which is never decoded.
    ByteBuffer entries = input.read(8, count * TABLE_ENTRY_BYTES, "its table of measurements");
    List<Extent> table = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long start = entries.getLong(i * TABLE_ENTRY_BYTES + 8);
      long length = entries.getLong(i * TABLE_ENTRY_BYTES + 16);
      input.require(start, length, "measurement " + i);
      table.add(new Extent(start, length == 0 ? input.size() : start + length, length != 0));
    }
    return table;
  }

  private int textBytes(Extent extent) throws IOException {
    int bytes = input.read(extent.start(), 4, "a measurement").getInt();
    input.require(extent.start(), Integer.toUnsignedLong(bytes), "the protocol");
    if (bytes < 4 || bytes > MAX_TEXT_BYTES) {
      throw input.failure("is damaged: the protocol has " + bytes + " bytes, not 4 to 64 MiB");
    }
    return bytes;
  }

  private String text(Extent extent) throws IOException {
    return new String(
        input.read(extent.start(), textBytes(extent), "the protocol").array(), ISO_8859_1);
  }

  private List<Readout> readouts(Extent extent, Protocol protocol, CoilGains gains)
      throws IOException {
    int headerBytes = tabled ? 192 : 128;
    int fields = tabled ? 40 : 20;
    ByteBuffer header = ByteBuffer.allocate(headerBytes).order(ByteOrder.LITTLE_ENDIAN);
    List<Readout> readouts = new ArrayList<>();
    long flags = 0;
    for (long at = extent.start() + textBytes(extent); ; ) {
      if (at + headerBytes > extent.end()) {
        if (at <= extent.end() && (extent.declared() || (flags & LAST_IN_MEASUREMENT) != 0)) {
          return readouts;
        }
        throw cutShort(readouts.size());
      }
      flags = input.fill(header.clear(), at).getLong(fields);
      if ((flags & END) != 0) {
        return readouts;
      }
      // Only physiological data needs the header's own length, which is often wrong otherwise.
      long next = at + (header.getInt(0) & 0x1ffffff);
      if ((flags & SYNC) == 0) {
        Readout readout = readout(header, at, fields, flags, gains);
        next = readout.end();
        if (readout.samples() == 0 || readout.coils() == 0 || readout.coils() > MAX_COILS) {
          throw input.failure(
              "is damaged: the readout at byte "
                  + at
                  + " has "
                  + readout.samples()
                  + " samples of "
                  + readout.coils()
                  + " coils");
        }
        if (next > extent.end()) {
          throw cutShort(readouts.size());
        }
        readouts.add(readout);
        if (readout.use() == Kind.IMAGE) {
          protocol.poses.computeIfAbsent(
              (int) readout.counters()[Readout.SLICE], _ -> pose(header));
        }
      }
      if (next < at + headerBytes || readouts.size() > Readout.MAX_COUNT) {
        throw input.failure("is damaged at byte " + at + ", or has more than 2^24 readouts");
      }
      at = next;
    }
  }

  private IOException cutShort(int readouts) {
    return input.failure(
        "is cut short or damaged: the measurement has no end after " + readouts + " readouts");
  }

  private Readout readout(ByteBuffer header, long at, int fields, long flags, CoilGains gains) {
    int samples = header.getChar(fields + 8);
    char[] counters = new char[COUNTERS.length];
    for (int i = 0; i < counters.length; i++) {
      counters[i] = header.getChar(fields + 12 + 2 * COUNTERS[i]);
    }
    boolean reversed = (flags & REFLECTED) != 0;
    int coils = header.getChar(fields + 10);
    char[] centre = {
      Readout.centreAfterReversal(header.getChar(fields + 44), samples, reversed),
      header.getChar(fields + 56),
      header.getChar(fields + 58)
    };
    int coilHeader = tabled ? 32 : 128;
    return new Readout(
        kind(flags),
        at + (tabled ? 192 : 0) + coilHeader,
        coilHeader + samples * View.ELEMENT,
        samples,
        coils,
        reversed,
        centre,
        counters,
        0,
        0,
        (flags & RAW_DATA_CORRECTION) == 0 ? null : gains.request(coils),
        Readout.FLOATS);
  }

  private static Kind kind(long flags) {
    boolean referenceOnly = (flags & (REFERENCE | REFERENCE_AND_IMAGE)) == REFERENCE;
    if ((flags & NOISE) != 0) {
      return Kind.NOISE;
    }
    // EPI's phase-correction lines serve as real-time feedback too.
    if ((flags & PHASE_CORRECTION) != 0) {
      return referenceOnly ? Kind.CALIBRATION_PHASE_CORRECTION : Kind.PHASE_CORRECTION;
    }
    if ((flags & (FEEDBACK | FID_NAVIGATOR)) != 0) {
      return Kind.NAVIGATOR;
    }
    if ((flags & (PHASE_STABILISATION | DUMMY)) != 0) {
      return (flags & DUMMY) != 0 ? Kind.DUMMY : Kind.STABILISATION;
    }
    if ((flags & REFERENCE_AND_IMAGE) != 0) {
      return Kind.IMAGE_AND_CALIBRATION;
    }
    return referenceOnly ? Kind.CALIBRATION : Kind.IMAGE;
  }

  /** The quaternion turns the phase, read and slice axes, in that order, into the patient's. */
  private Pose pose(ByteBuffer header) {
    int at = tabled ? 100 : 96;
    double scalar = header.getFloat(at + 12);
    Vector axis = Vector.read(header, at + 16);
    double unit = Math.abs(scalar * scalar + axis.dot(axis) - 1) < 0.01 ? 1 : 0;
    return new Pose(
            Vector.read(header, at),
            new Vector(0, unit, 0).rotated(scalar, axis),
            new Vector(unit, 0, 0).rotated(scalar, axis),
            new Vector(0, 0, unit).rotated(scalar, axis))
        .ofSiemens();
  }
}
