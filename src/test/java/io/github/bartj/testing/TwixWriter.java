package io.github.bartj.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** One measurement of a twix file, for a patient named Secret. */
public final class TwixWriter {
  public static final long SYNC = 1L << 5;
  public static final long RAW_DATA_CORRECTION = 1L << 10;
  public static final long PHASE_CORRECTION = 1L << 21;
  public static final long REFERENCE = 1L << 22;
  public static final long REFERENCE_AND_IMAGE = 1L << 23;
  public static final long REFLECTED = 1L << 24;
  public static final long NOISE = 1L << 25;

  public static final int LINE = 0;
  public static final int AVERAGE = 1;
  public static final int SLICE = 2;
  public static final int PARTITION = 3;
  public static final int ECHO = 4;
  public static final int REPETITION = 6;
  public static final int SET = 7;
  public static final int SEGMENT = 8;
  public static final int USER = 9;

  /** What the next readouts get. */
  public final int[] counters = new int[14];

  public int centreLine;
  public int centrePartition;
  public int centreSample;

  /** The position, then the quaternion. */
  public double[] pose = {0, 0, 0, 1, 0, 0, 0};

  private final boolean vb;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  public TwixWriter(boolean vb, String... protocol) {
    this.vb = vb;
    String text =
        "<ParamString.\"tPatientName\"> { \"Secret\" }\n### ASCCONV BEGIN ###\n"
            + "tProtocolName = \"Secret\"\n"
            + String.join("\n", protocol)
            + "\n### ASCCONV END ###\n";
    ByteBuffer start = buffer(21).putInt(21 + text.length()).putInt(1);
    bytes.writeBytes(start.put("MeasYaps\0".getBytes(ISO_8859_1)).putInt(text.length()).array());
    bytes.writeBytes(text.getBytes(ISO_8859_1));
  }

  public TwixWriter at(int counter, int value) {
    counters[counter] = value;
    return this;
  }

  /** Adds the samples along axis 0 of the coils along axis 3. */
  public TwixWriter add(long flags, ComplexArray line) {
    int samples = (int) line.size(Axis.READ);
    int coils = (int) line.size(Axis.COIL);
    for (int coil = 0; coil < coils; coil++) {
      if (vb || coil == 0) {
        int length = vb ? coils * (128 + 8 * samples) : 192 + coils * (32 + 8 * samples);
        bytes.writeBytes(header(flags, samples, coils, length));
      }
      ByteBuffer data = buffer((vb ? 0 : 32) + 8 * samples).position(vb ? 0 : 32);
      ComplexArray own = line.slice(Axis.COIL, coil);
      data.asFloatBuffer()
          .put(((flags & REFLECTED) == 0 ? own : own.flip(Axis.READ)).toFloatArray());
      bytes.writeBytes(data.array());
    }
    return this;
  }

  /** Adds each line of one frame, counted in the given counter. */
  public TwixWriter addAll(int counter, ComplexArray kspace) {
    for (int line = 0; line < kspace.size(Axis.PHASE1); line++) {
      at(counter, line).add(0, kspace.slice(Axis.PHASE1, line));
    }
    return this;
  }

  public TwixWriter addPhysiology() {
    bytes.writeBytes(Arrays.copyOf(header(SYNC, 0, 0, 300), 300));
    return this;
  }

  /** Writes measurements in turn. Like Pulseq's interpreter, it may leave their lengths at 0. */
  public static Path write(Path file, boolean withLengths, TwixWriter... measurements)
      throws IOException {
    ByteBuffer table = buffer(measurements[0].vb ? 0 : 10240);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    for (int i = 0; i < measurements.length; i++) {
      TwixWriter one = measurements[i];
      int start = body.size();
      body.writeBytes(one.bytes.toByteArray());
      body.writeBytes(one.header(1, 0, 0, 352));
      body.writeBytes(new byte[withLengths ? 160 : 0]);
      if (!one.vb) {
        table.putInt(4, measurements.length).putLong(16 + 152 * i, table.capacity() + start);
        table.putLong(24 + 152 * i, withLengths ? body.size() - start : 0);
        table.put(32 + 152 * i, "Secret".getBytes(ISO_8859_1));
      }
    }
    return Files.write(
        file, buffer(table.capacity() + body.size()).put(table).put(body.toByteArray()).array());
  }

  private byte[] header(long flags, int samples, int coils, int length) {
    ByteBuffer header = buffer(vb ? 128 : 192).putInt(length).position(vb ? 20 : 40);
    header.putLong(flags).putShort((short) samples).putShort((short) coils);
    Arrays.stream(counters).forEach(value -> header.putShort((short) value));
    header.putInt(0).putShort((short) (centreSample > 0 ? centreSample : samples / 2));
    header.putShort((short) 0).putLong(0);
    header.putShort((short) centreLine).putShort((short) centrePartition).position(vb ? 96 : 100);
    Arrays.stream(pose).forEach(value -> header.putFloat((float) value));
    return header.array();
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
  }
}
