package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a file says of an image beside its numbers. DICOM and MRD hold all of it, NIfTI the
 * geometry, and pictures are drawn by the geometry.
 *
 * {@snippet :
 * result.header().with(Label.DESCRIPTION, "T1 in ms").write(Path.of("t1.dcm"), map);
 * }
 *
 * @param geometry where the image lies, if that is known
 * @param parameters how it was measured
 * @param labels its texts; without any, the image is anonymous
 */
public record ImageHeader(
    Optional<Geometry> geometry, ScanParameters parameters, Map<Label, String> labels) {
  /** Refuses a text that its label does not {@linkplain Label#accepts accept}. */
  public ImageHeader {
    labels.forEach(Label::require);
    Map<Label, String> ordered = new EnumMap<>(Label.class);
    ordered.putAll(labels);
    labels = Collections.unmodifiableMap(ordered);
  }

  /** Returns a header that has at most a geometry. */
  public static ImageHeader of(@Nullable Geometry geometry) {
    return new ImageHeader(Optional.ofNullable(geometry), ScanParameters.UNKNOWN, Map.of());
  }

  /** Returns the same with other parameters. */
  public ImageHeader with(ScanParameters measured) {
    return new ImageHeader(geometry, measured, labels);
  }

  /** Returns the same with one more text, or with another for this label. */
  public ImageHeader with(Label label, String text) {
    return with(Map.of(label, text));
  }

  /** Returns the same with more texts, which replace those of the same labels. */
  public ImageHeader with(Map<Label, String> texts) {
    Map<Label, String> all = new EnumMap<>(Label.class);
    all.putAll(labels);
    all.putAll(texts);
    return new ImageHeader(geometry, parameters, all);
  }

  /** As {@link ArrayFiles#write(Path, ComplexArray)}, with this header. */
  public void write(Path file, ComplexArray array) throws IOException {
    try (OutputFiles outputs = new OutputFiles()) {
      outputs.write(this, file, array);
      outputs.commit();
    }
  }

  /** As {@link ArrayFiles#writeImage}, with this header. */
  public void writeImage(Path file, ComplexArray image) throws IOException {
    try (OutputFiles outputs = new OutputFiles()) {
      outputs.writeImage(this, file, image);
      outputs.commit();
    }
  }

  /** The thickness of one plane of an image of this shape, or 0. */
  double thickness(Shape shape) {
    boolean stated = shape.size(Axis.PHASE2) == 1 && parameters.sliceThickness() > 0;
    return stated ? parameters.sliceThickness() : geometry.map(g -> g.slice().length()).orElse(0.0);
  }

  /** In milliseconds; 0 unless there is a time for each echo, as a map made of them has not. */
  double echoTime(Shape shape, long echo) {
    List<Double> times = parameters.echoTimes();
    return times.size() == shape.size(Axis.ECHO) ? times.get((int) echo) : 0;
  }
}
