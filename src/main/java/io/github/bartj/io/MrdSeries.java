package io.github.bartj.io;

import static io.github.bartj.internal.files.Hdf5Writer.FLOAT;
import static io.github.bartj.internal.files.Hdf5Writer.I32;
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
import io.github.bartj.io.Geometry.Vector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Writes an array as the series of MRD images {@code dataset/image_0}, in ISMRMRD 1's layout. */
final class MrdSeries {
  static final Set<String> DATASETS =
      Set.of("dataset/image_0/attributes", "dataset/image_0/data", "dataset/image_0/header");

  private static final int MOST = 65_535;
  private static final int DATA_FLOAT = 5;
  private static final int DATA_COMPLEX_FLOAT = 7;
  private static final int TYPE_MAGNITUDE = 1;
  private static final int TYPE_REAL = 3;
  private static final int TYPE_COMPLEX = 5;
  private static final Datatype TRIPLE = FLOAT.times(3);

  private static final Datatype HEADER =
      compound(
          "version data_type",
          U16,
          "flags",
          U64,
          "measurement_uid",
          U32,
          "matrix_size",
          U16.times(3),
          "field_of_view",
          TRIPLE,
          "channels",
          U16,
          "position read_dir phase_dir slice_dir patient_table_position",
          TRIPLE,
          String.join(" ", MrdImages.COUNTER_NAMES),
          U16,
          "acquisition_time_stamp",
          U32,
          "physiology_time_stamp",
          U32.times(3),
          "image_type image_index image_series_index",
          U16,
          "user_int",
          I32.times(8),
          "user_float",
          FLOAT.times(8),
          "attribute_string_len",
          U32);

  private final Shape shape;
  private final Shape images;
  private final ImageHeader header;
  private final Component part;

  private MrdSeries(Shape shape, ImageHeader header, Component part) {
    this.shape = shape;
    this.header = header;
    this.part = part;
    images = shape.without(Axis.spatial()).without(Axis.COIL);
  }

  static void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, Component part)
      throws IOException {
    new MrdSeries(array.shape(), header, part).write(outputs, file, array);
  }

  private void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    if (images.elements() > MOST || Arrays.stream(shape.sizes()).anyMatch(size -> size > MOST)) {
      throw new IOException(
          "%s: MRD holds %d images of as many voxels on a side, and not %s"
              .formatted(file, MOST, shape));
    }
    Datatype number = part == Component.BOTH ? compound("real imag", FLOAT) : FLOAT;
    Hdf5Writer hdf = new Hdf5Writer(shape.elements() * number.bytes());
    ByteArrayOutputStream headers = new ByteArrayOutputStream();
    ByteArrayOutputStream texts = new ByteArrayOutputStream();
    for (long image = 0; image < images.elements(); image++) {
      byte[] text = attributes(Plane.indices(images, image)).getBytes(UTF_8);
      headers.writeBytes(header(image, text.length));
      texts.writeBytes(hdf.store(text, text.length));
    }
    Map<String, Long> series = new TreeMap<>();
    series.put("attributes", hdf.dataset(Hdf5Writer.TEXT, texts.toByteArray()));
    series.put("header", hdf.dataset(HEADER, headers.toByteArray()));
    series.put(
        "data",
        hdf.bulk(
            number, images.elements(), shape.size(3), shape.size(2), shape.size(1), shape.size(0)));
    long root = hdf.group(Map.of("dataset", hdf.group(Map.of("image_0", hdf.group(series)))));
    hdf.write(outputs.open(file).channel(), root, channel -> part.write(channel, array));
  }

  private byte[] header(long image, int textBytes) {
    long[] index = Plane.indices(images, image);
    ByteArrayOutputStream counters = new ByteArrayOutputStream();
    for (Axis axis : MrdImages.COUNTED) {
      counters.writeBytes(pack(axis == Axis.TIME ? repetition(index) : index[axis.index()], 2));
    }
    int type = part == Component.BOTH ? TYPE_COMPLEX : TYPE_MAGNITUDE;
    return join(
        pack(1, 2, part == Component.BOTH ? DATA_COMPLEX_FLOAT : DATA_FLOAT, 2, 0, 12),
        pack(shape.size(0), 2, shape.size(1), 2, shape.size(2), 2),
        header.geometry().map(this::field).orElseGet(() -> pack(0, 12)),
        pack(shape.size(Axis.COIL), 2),
        header
            .geometry()
            .filter(Geometry::oriented)
            .map(geometry -> pose(geometry, index))
            .orElseGet(() -> pack(0, 48)),
        pack(0, 12),
        counters.toByteArray(),
        pack(0, 16, part == Component.REAL ? TYPE_REAL : type, 2, image + 1, 2, 0, 66),
        pack(textBytes, 4));
  }

  /** The axes for which MRD has no counter are counted as repetitions too. */
  private long repetition(long[] index) {
    long count = 0;
    for (Axis axis : List.of(images.axes()).reversed()) {
      if (axis == Axis.TIME || !MrdImages.COUNTED.contains(axis)) {
        count = count * images.size(axis) + index[axis.index()];
      }
    }
    return count;
  }

  private byte[] field(Geometry geometry) {
    return floats(
        new Vector(
            geometry.read().length() * (double) shape.size(0),
            geometry.phase().length() * (double) shape.size(1),
            header.thickness(shape) * (double) shape.size(2)));
  }

  private byte[] pose(Geometry geometry, long[] index) {
    long[] middle = {shape.size(0) / 2, shape.size(1) / 2, shape.size(2) / 2};
    long depth = Plane.depth(shape) == Axis.SLICE ? index[Axis.SLICE.index()] : middle[2];
    return join(
        floats(geometry.position((double) middle[0], (double) middle[1], (double) depth)),
        floats(geometry.read().direction()),
        floats(geometry.phase().direction()),
        floats(geometry.slice().direction()));
  }

  /** Names them as DICOM does. */
  private String attributes(long[] index) {
    Map<String, String> all = new LinkedHashMap<>();
    all.put("DataRole", "Image");
    double echoTime = header.echoTime(shape, index[Axis.ECHO.index()]);
    if (echoTime > 0) {
      all.put("EchoTime", DicomElements.decimal(echoTime));
    }
    if (header.parameters().repetitionTime() > 0) {
      all.put("RepetitionTime", DicomElements.decimal(header.parameters().repetitionTime()));
    }
    header.labels().forEach((label, text) -> all.put(label.keyword(), text));
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\"?>\n<ismrmrdMeta>");
    all.forEach(
        (name, text) ->
            xml.append(
                "<meta><name>" + name + "</name><value>" + escaped(text) + "</value></meta>"));
    return xml.append("</ismrmrdMeta>").toString();
  }

  /** The ISMRMRD library's strings are ASCII, so every other character is a reference too. */
  private static String escaped(String text) {
    StringBuilder xml = new StringBuilder();
    text.codePoints()
        .forEach(
            point ->
                xml.append(
                    point < ' ' || point > '~' || "<>&".indexOf(point) >= 0
                        ? "&#" + point + ";"
                        : Character.toString(point)));
    return xml.toString();
  }

  private static byte[] floats(Vector vector) {
    return bytesOf((float) vector.x(), (float) vector.y(), (float) vector.z());
  }
}
