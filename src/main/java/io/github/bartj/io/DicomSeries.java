package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An image as DICOM files of one plane each. They are MR Images (PS3.3, A.4) if the image's place
 * in the patient is known. That class must state one, so the others are Secondary Captures (A.8.1).
 */
final class DicomSeries {
  /** Identifies bartj as a file's writer. */
  static final String IMPLEMENTATION = "2.25.151297843036521984470391257708364418273";

  static final int PREAMBLE_BYTES = 128;

  private static final String MR_IMAGE = "1.2.840.10008.5.1.4.1.1.4";
  private static final String SECONDARY_CAPTURE = "1.2.840.10008.5.1.4.1.1.7";
  private static final String EXPLICIT_LITTLE_ENDIAN = "1.2.840.10008.1.2.1";
  private static final int MOST_SIDE = 32_767;
  private static final long MOST_PIXELS = 1L << 26;
  private static final long MOST_FILES = 999_999;
  private static final double MOST_SKEW = 1e-3;

  private final ComplexArray image;
  private final ImageHeader header;
  private final Shape shape;
  private final Axis depth;
  private final Shape frames;
  private final Plane plane;
  private final @Nullable Geometry place;
  private final boolean real;
  private final DicomElements shared = new DicomElements();
  private final double slope;

  DicomSeries(Path file, ComplexArray array, ImageHeader header, boolean magnitudes)
      throws IOException {
    this.image = array;
    this.header = header;
    shape = array.shape();
    depth = across(shape);
    Axis first = depth == Axis.READ ? Axis.PHASE1 : Axis.READ;
    Axis second = depth.index() <= Axis.PHASE1.index() ? Axis.PHASE2 : Axis.PHASE1;
    frames = shape.without(first, second, depth, Axis.ECHO);
    if (Math.max(shape.size(first), shape.size(second)) > MOST_SIDE
        || shape.only(first, second).elements() > MOST_PIXELS
        || count() > MOST_FILES) {
      throw new IOException(
          "%s: DICOM holds up to %d planes of 2^26 pixels and %d on a side, and not %s"
              .formatted(file, MOST_FILES, MOST_SIDE, shape));
    }
    plane = Plane.of(shape, first, second, header.geometry().orElse(null));
    place = header.geometry().filter(Geometry::oriented).orElse(null);
    if (Math.abs(plane.right().step().direction().dot(plane.down().step().direction())) > MOST_SKEW
        && place != null) {
      throw new IOException(file + ": DICOM needs rows and columns at right angles");
    }
    real = !magnitudes && Component.isReal(array);
    describeSeries();
    slope = describeValues(file);
  }

  long count() {
    return frames.elements() * shape.size(depth) * shape.size(Axis.ECHO);
  }

  /** The axis across the planes. An image of 1 x Y x Z is one plane, and not Z lines. */
  private static Axis across(Shape shape) {
    Axis flat = shape.size(Axis.READ) == 1 ? Axis.READ : Axis.PHASE1;
    return shape.size(flat) == 1 && shape.size(Axis.PHASE2) > 1 ? flat : Plane.depth(shape);
  }

  /** The file of one plane. Slices count fastest, then echoes, and then frames. */
  ByteBuffer encode(long number) {
    long[] index = index(number);
    String instance = newUid();
    DicomElements elements =
        shared
            .copy()
            .text(0x0008_0018, "UI", instance) // SOP Instance UID
            .integer(0x0020_0012, frame(number) + 1) // Acquisition Number
            .integer(0x0020_0013, number + 1); // Instance Number
    if (place != null) {
      describePlane(elements, place, index, frame(number));
    }
    float[] values = values(index);
    ByteBuffer pixels = ByteBuffer.allocate(Short.BYTES * values.length).order(LITTLE_ENDIAN);
    for (float value : values) {
      pixels.putShort((short) Math.round(value / slope));
    }
    byte[] body = elements.bytes(0x7fe0_0010, "OW", pixels.array()).encode();
    DicomElements meta =
        new DicomElements()
            .bytes(0x0002_0001, "OB", new byte[] {0, 1})
            .text(0x0002_0002, "UI", storageClass())
            .text(0x0002_0003, "UI", instance)
            .text(0x0002_0010, "UI", EXPLICIT_LITTLE_ENDIAN)
            .text(0x0002_0012, "UI", IMPLEMENTATION);
    byte[] start = meta.unsignedLong(0x0002_0000, meta.encode().length).encode();
    return ByteBuffer.allocate(PREAMBLE_BYTES + 4 + start.length + body.length)
        .position(PREAMBLE_BYTES)
        .put("DICM".getBytes(US_ASCII))
        .put(start)
        .put(body)
        .flip();
  }

  private String storageClass() {
    return place != null ? MR_IMAGE : SECONDARY_CAPTURE;
  }

  private void describeSeries() {
    shared
        .text(0x0008_0005, "CS", "ISO_IR 192") // Specific Character Set: UTF-8
        .text(0x0008_0008, "CS", "DERIVED\\SECONDARY\\OTHER") // Image Type
        .text(0x0008_0016, "UI", storageClass())
        .text(0x0008_0060, "CS", "MR") // Modality
        .text(0x0008_0070, "LO", "") // Manufacturer
        .text(0x0008_0090, "PN", "") // Referring Physician's Name
        .text(0x0008_2111, "ST", "Made by bartj, for research") // Derivation Description
        .text(0x0018_1020, "LO", "bartj") // Software Versions
        .text(0x0020_000e, "UI", newUid()) // Series Instance UID
        .text(0x0020_0060, "CS", ""); // Laterality
    for (Label label : Label.values()) {
      String absent =
          switch (label) {
            case STUDY_UID, FRAME_OF_REFERENCE_UID -> newUid();
            case SERIES_NUMBER -> "1";
            default -> "";
          };
      if (place != null || label != Label.FRAME_OF_REFERENCE_UID) {
        shared.text(
            label.tag(), label.representation(), header.labels().getOrDefault(label, absent));
      }
    }
    if (header.geometry().isPresent()) {
      shared.decimals(0x0028_0030, plane.down().step().length(), plane.right().step().length());
    }
    if (place != null) {
      describeScan(place);
    } else {
      shared.text(0x0008_0064, "CS", "WSD"); // Conversion Type: workstation
      shared.text(0x0020_0020, "CS", ""); // Patient Orientation
    }
  }

  private void describeScan(Geometry geometry) {
    ScanParameters scan = header.parameters();
    Vector right = plane.right().step().direction();
    Vector through = Plane.step(geometry, depth);
    boolean flat = depth.index() <= Axis.PHASE1.index();
    Vector skewed = plane.down().step();
    Vector down = skewed.plus(-skewed.dot(right), right).direction();
    shared
        .text(0x0018_0020, "CS", "RM") // Scanning Sequence: research mode
        .text(0x0018_0021, "CS", "NONE") // Sequence Variant
        .text(0x0018_0022, "CS", "") // Scan Options
        .text(0x0018_0023, "CS", shape.size(Axis.PHASE2) > 1 ? "3D" : "2D") // MR Acquisition Type
        .decimalOrEmpty(0x0018_0050, flat ? through.length() : header.thickness(shape))
        .decimalOrEmpty(0x0018_0080, scan.repetitionTime())
        .decimalOrEmpty(0x0018_0087, scan.fieldStrength())
        .decimals(0x0018_0088, Math.abs(through.dot(right.cross(down)))) // Spacing
        .text(0x0018_0091, "IS", "") // Echo Train Length
        .decimalOrEmpty(0x0018_1314, scan.flipAngle())
        .text(0x0018_5100, "CS", "") // Patient Position
        .decimals(0x0020_0037, right.x(), right.y(), right.z(), down.x(), down.y(), down.z())
        .text(0x0020_1040, "LO", ""); // Position Reference Indicator
    if (frames.elements() > 1) {
      shared.integer(0x0020_0105, frames.elements()); // Number of Temporal Positions
      shared.decimalOrEmpty(0x0020_0110, 1000 * geometry.timeStep()); // Temporal Resolution
    }
  }

  private void describePlane(DicomElements elements, Geometry geometry, long[] index, long frame) {
    double[] first = {0, 0, (double) index[depth.index()]};
    first[plane.right().axis().index()] = plane.right().index(0);
    first[plane.down().axis().index()] = plane.down().index(0);
    Vector corner = geometry.position(first[0], first[1], first[2]);
    Vector normal = plane.right().step().cross(plane.down().step()).direction();
    long echo = index[Axis.ECHO.index()];
    elements
        .decimalOrEmpty(0x0018_0081, header.echoTime(shape, echo))
        .integer(0x0018_0086, echo + 1) // Echo Number
        .decimals(0x0020_0032, corner.x(), corner.y(), corner.z()) // Image Position
        .decimals(0x0020_1041, corner.dot(normal)); // Slice Location
    if (frames.elements() > 1) {
      elements.integer(0x0020_0100, frame + 1); // Temporal Position Identifier
    }
  }

  /** Returns the slope. There is one for all planes and no intercept, so zero stays exact. */
  private double describeValues(Path file) throws IOException {
    double least = 0;
    double most = 0;
    for (long number = 0; number < count(); number++) {
      for (float value : values(index(number))) {
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
    }
    if (!Double.isFinite(most - least)) {
      throw new IOException(file + ": the image has values that are not finite; DICOM holds none");
    }
    double step = least < 0 ? Math.max(most, -least) / Short.MAX_VALUE : most / Character.MAX_VALUE;
    double stated = step > 0 ? Double.parseDouble(DicomElements.decimal(step)) : 1;
    shared
        .unsignedShort(0x0028_0002, 1) // Samples per Pixel
        .text(0x0028_0004, "CS", "MONOCHROME2")
        .unsignedShort(0x0028_0010, plane.down().size()) // Rows
        .unsignedShort(0x0028_0011, plane.right().size()) // Columns
        .unsignedShort(0x0028_0100, 16) // Bits Allocated
        .unsignedShort(0x0028_0101, 16) // Bits Stored
        .unsignedShort(0x0028_0102, 15) // High Bit
        .unsignedShort(0x0028_0103, least < 0 ? 1 : 0) // Pixel Representation
        .decimals(0x0028_1050, (least + most) / 2) // Window Center
        .decimals(0x0028_1051, step > 0 ? most - least : 1) // Window Width
        .decimals(0x0028_1052, 0) // Rescale Intercept
        .decimals(0x0028_1053, stated) // Rescale Slope
        .text(0x0028_1054, "LO", "US") // Rescale Type: unspecified
        .text(0x0028_1056, "CS", "LINEAR_EXACT"); // The default function needs a width of 1.
    return stated;
  }

  private long frame(long number) {
    return number / shape.size(depth) / shape.size(Axis.ECHO);
  }

  private long[] index(long number) {
    long[] index = Plane.indices(frames, frame(number));
    index[depth.index()] = number % shape.size(depth);
    index[Axis.ECHO.index()] = number / shape.size(depth) % shape.size(Axis.ECHO);
    return index;
  }

  private float[] values(long[] index) {
    return (real ? Component.REAL : Component.MAGNITUDE).of(plane.rows(image, index));
  }

  /** The root 2.25 takes a UUID as one number (PS3.5, B.2). */
  private static String newUid() {
    return "2.25." + new BigInteger(UUID.randomUUID().toString().replace("-", ""), 16);
  }
}
