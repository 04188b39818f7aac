package io.github.bartj.io;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.io.Geometry.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The header of NIfTI-1 or NIfTI-2. Their coordinates run to the patient's right, front and head.
 *
 * @param offset where the numbers start in the file
 * @param slope what they are multiplied by
 * @param intercept what is added then
 */
record NiftiHeader(
    Shape shape,
    Numbers numbers,
    long offset,
    double slope,
    double intercept,
    Optional<Geometry> geometry) {
  static final int BYTES_1 = 348;
  static final int BYTES_2 = 540;
  static final int MAX_AXES = 7;

  private static final int SCANNER_COORDINATES = 1;
  private static final int MILLIMETRES = 2;
  private static final int SECONDS = 8;
  private static final Map<Integer, ElementType> TYPES =
      Map.ofEntries(
          Map.entry(2, ElementType.UINT8),
          Map.entry(4, ElementType.INT16),
          Map.entry(8, ElementType.INT32),
          Map.entry(16, ElementType.FLOAT32),
          Map.entry(32, ElementType.COMPLEX64),
          Map.entry(64, ElementType.FLOAT64),
          Map.entry(256, ElementType.INT8),
          Map.entry(512, ElementType.UINT16),
          Map.entry(768, ElementType.UINT32),
          Map.entry(1024, ElementType.INT64),
          Map.entry(1280, ElementType.UINT64),
          Map.entry(1792, ElementType.COMPLEX128));

  /** Parses a file's first {@link #BYTES_2} bytes, or all of a shorter one. */
  static NiftiHeader parse(Path file, ByteBuffer bytes) throws IOException {
    int length = bytes.remaining() < BYTES_1 ? 0 : bytes.order(LITTLE_ENDIAN).getInt(0);
    if (length != 0 && length != BYTES_1 && length != BYTES_2) {
      length = bytes.order(BIG_ENDIAN).getInt(0);
    }
    boolean wide = length == BYTES_2;
    if ((length != BYTES_1 && !wide)
        || bytes.remaining() < length
        || !US_ASCII
            .decode(bytes.slice(wide ? 4 : 344, 3))
            .toString()
            .equals(wide ? "n+2" : "n+1")) {
      throw new IOException(file + ": not a NIfTI file with header and image in one, or cut short");
    }
    long axes = wide ? bytes.getLong(16) : bytes.getShort(40);
    int code = bytes.getShort(wide ? 12 : 70);
    ElementType type = TYPES.get(code);
    double stated = wide ? (double) bytes.getLong(168) : bytes.getFloat(108);
    // The standard takes any smaller offset to mean the first byte after the extension flags.
    double offset = stated >= 0 ? Math.max(stated, length + 4) : stated;
    if (axes < 1 || axes > MAX_AXES || type == null || !(offset >= length && offset < 0x1p50)) {
      throw new IOException(
          file
              + ": cannot read "
              + axes
              + " axes of NIfTI data type "
              + code
              + " from byte "
              + offset);
    }
    long[] sizes = new long[(int) axes];
    for (int axis = 0; axis < axes; axis++) {
      sizes[axis] = wide ? bytes.getLong(24 + 8 * axis) : bytes.getShort(42 + 2 * axis);
    }
    IntToDoubleFunction scaling = reals(bytes, wide, 112, 176);
    double slope = scaling.applyAsDouble(0);
    double intercept = scaling.applyAsDouble(1);
    boolean scaled = slope != 0 && Double.isFinite(slope);
    double timeStep = axes > 3 && sizes[3] > 1 ? parseTimeStep(bytes, wide) : 0;
    return new NiftiHeader(
        Payload.shapeOf(file, sizes),
        Numbers.of(type, bytes.order()),
        (long) offset,
        scaled ? slope : 1,
        scaled && Double.isFinite(intercept) ? intercept : 0,
        parseGeometry(bytes, wide).map(grid -> grid.withTimeStep(timeStep)));
  }

  /** Returns a NIfTI-1 header and the four bytes that say that no extension follows. */
  static ByteBuffer encode(long[] sizes, boolean complex, @Nullable Geometry geometry) {
    ByteBuffer header = ByteBuffer.allocate(BYTES_1 + 4).order(LITTLE_ENDIAN);
    header.putInt(0, BYTES_1).putShort(40, (short) sizes.length).putFloat(76, 1);
    for (int axis = 0; axis < MAX_AXES; axis++) {
      header.putShort(42 + 2 * axis, (short) (axis < sizes.length ? sizes[axis] : 1));
      header.putFloat(80 + 4 * axis, 1);
    }
    header.putShort(70, (short) (complex ? 32 : 16)).putShort(72, (short) (complex ? 64 : 32));
    header.putFloat(108, (float) header.capacity()).putFloat(112, 1);
    header.put(148, "bartj".getBytes(US_ASCII)).put(344, "n+1".getBytes(US_ASCII));
    if (geometry != null) {
      encodeGeometry(header, geometry);
      if (geometry.timeStep() > 0 && sizes.length > 3) {
        header.put(123, (byte) (MILLIMETRES | SECONDS)).putFloat(92, (float) geometry.timeStep());
      }
    }
    return header;
  }

  private static void encodeGeometry(ByteBuffer header, Geometry geometry) {
    List<Vector> columns =
        List.of(geometry.read(), geometry.phase(), geometry.slice(), geometry.origin()).stream()
            .map(NiftiHeader::mirror)
            .toList();
    header.put(123, (byte) MILLIMETRES);
    for (int axis = 0; axis < 3; axis++) {
      header.putFloat(80 + 4 * axis, (float) columns.get(axis).length());
    }
    if (!geometry.oriented()) {
      return;
    }
    header.putShort(254, (short) SCANNER_COORDINATES);
    for (int column = 0; column < 4; column++) {
      Vector values = columns.get(column);
      header.putFloat(280 + 4 * column, (float) values.x());
      header.putFloat(296 + 4 * column, (float) values.y());
      header.putFloat(312 + 4 * column, (float) values.z());
    }
    Vector first = columns.get(0).direction();
    Vector second = columns.get(1).direction();
    double handedness = first.cross(second).dot(columns.get(2).direction());
    // The quaternion form cannot express a shear.
    if (Math.abs(handedness) > 1 - 1e-6) {
      header.putShort(252, (short) SCANNER_COORDINATES).putFloat(76, handedness < 0 ? -1 : 1);
      double[] quaternion = quaternion(first, second, first.cross(second));
      Vector origin = columns.get(3);
      double[] fields = {
        quaternion[1], quaternion[2], quaternion[3], origin.x(), origin.y(), origin.z()
      };
      for (int i = 0; i < fields.length; i++) {
        header.putFloat(256 + 4 * i, (float) fields[i]);
      }
    }
  }

  /** The unit quaternion, with a scalar part of at least 0, of the rotation with these columns. */
  private static double[] quaternion(Vector u, Vector v, Vector w) {
    // Row i is the quaternion times four times its own element i; the largest is the most exact.
    double[][] products = {
      {1 + u.x() + v.y() + w.z(), v.z() - w.y(), w.x() - u.z(), u.y() - v.x()},
      {v.z() - w.y(), 1 + u.x() - v.y() - w.z(), u.y() + v.x(), w.x() + u.z()},
      {w.x() - u.z(), u.y() + v.x(), 1 - u.x() + v.y() - w.z(), v.z() + w.y()},
      {u.y() - v.x(), w.x() + u.z(), v.z() + w.y(), 1 - u.x() - v.y() + w.z()}
    };
    int best = 0;
    for (int i = 1; i < 4; i++) {
      best = products[i][i] > products[best][best] ? i : best;
    }
    double[] row = products[best];
    double divisor = (row[0] < 0 ? -2 : 2) * Math.sqrt(row[best]);
    return new double[] {row[0] / divisor, row[1] / divisor, row[2] / divisor, row[3] / divisor};
  }

  /** A step without a unit is in seconds, as FSL reads it, unless it is the placeholder 1. */
  private static double parseTimeStep(ByteBuffer bytes, boolean wide) {
    double step = reals(bytes, wide, 76, 104).applyAsDouble(4);
    double seconds =
        switch ((wide ? bytes.getInt(500) : bytes.get(123)) & 0x38) {
          case 0 -> step == 1 ? 0 : step;
          case SECONDS -> step;
          case 16 -> step / 1e3;
          case 24 -> step / 1e6;
          default -> 0;
        };
    return seconds > 0 && Double.isFinite(seconds) ? seconds : 0;
  }

  private static Optional<Geometry> parseGeometry(ByteBuffer bytes, boolean wide) {
    double unit =
        switch ((wide ? bytes.getInt(500) : bytes.get(123)) & 7) {
          case 1 -> 1000;
          case 3 -> 0.001;
          default -> 1;
        };
    IntToDoubleFunction pixdim = reals(bytes, wide, 76, 104);
    double[] size = new double[3];
    for (int axis = 0; axis < 3; axis++) {
      double stored = Math.abs(pixdim.applyAsDouble(axis + 1));
      size[axis] = unit * (stored > 0 ? stored : 1);
    }
    try {
      if ((wide ? bytes.getInt(348) : bytes.getShort(254)) > 0) {
        IntToDoubleFunction rows = reals(bytes, wide, 280, 400);
        return Optional.of(
            new Geometry(
                mirror(vector(rows, 3, 4)).times(unit),
                mirror(vector(rows, 0, 4)).times(unit),
                mirror(vector(rows, 1, 4)).times(unit),
                mirror(vector(rows, 2, 4)).times(unit),
                true));
      }
      if ((wide ? bytes.getInt(344) : bytes.getShort(252)) <= 0) {
        return Optional.of(Geometry.ofVoxelSize(size[0], size[1], size[2]));
      }
      IntToDoubleFunction fields = reals(bytes, wide, 256, 352);
      Vector axis = vector(fields, 0, 1);
      double scalar = Math.sqrt(Math.max(0, 1 - axis.dot(axis)));
      double depth = pixdim.applyAsDouble(0) < 0 ? -size[2] : size[2];
      return Optional.of(
          new Geometry(
              mirror(vector(fields, 3, 1)).times(unit),
              mirror(new Vector(size[0], 0, 0).rotated(scalar, axis)),
              mirror(new Vector(0, size[1], 0).rotated(scalar, axis)),
              mirror(new Vector(0, 0, depth).rotated(scalar, axis)),
              true));
    } catch (IllegalArgumentException noGrid) {
      return Optional.empty();
    }
  }

  /** A run of real fields: floats in NIfTI-1 and doubles in NIfTI-2. */
  private static IntToDoubleFunction reals(ByteBuffer bytes, boolean wide, int at1, int at2) {
    return index -> wide ? bytes.getDouble(at2 + 8 * index) : bytes.getFloat(at1 + 4 * index);
  }

  private static Vector vector(IntToDoubleFunction fields, int first, int step) {
    return new Vector(
        fields.applyAsDouble(first),
        fields.applyAsDouble(first + step),
        fields.applyAsDouble(first + 2 * step));
  }

  /** Between NIfTI's coordinates and DICOM's, either way. */
  private static Vector mirror(Vector vector) {
    return new Vector(-vector.x(), -vector.y(), vector.z());
  }
}
