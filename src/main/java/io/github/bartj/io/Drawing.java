package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Pictures.Style;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an array is to be drawn. The array stays the caller's, and must be open until it is drawn.
 *
 * {@snippet :
 * Pictures.draw(fieldMap).as(Pictures.Style.SIGNED).window(-100, 100).colourBar("Hz").write(file);
 * }
 */
public final class Drawing {
  private static final long MAX_ELEMENTS = 1L << 28;
  private static final double USUAL_FRAME_SECONDS = 0.1;
  private static final int MOST_UNIT_CHARACTERS = 40;

  private final ComplexArray array;
  private Style style = Style.GREY;
  private double @Nullable [] window;
  private @Nullable Geometry geometry;
  private @Nullable String unit;
  private boolean threePlanes;

  Drawing(ComplexArray array) {
    if (array.shape().elements() > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          array + " has more than 2^28 elements, too many for one picture; take slices of it");
    }
    this.array = array;
  }

  /** Chooses what is shown, and in which colours. */
  public Drawing as(Style shown) {
    style = shown;
    return this;
  }

  /** Sets the values at the two ends of the scale, instead of the 99.5th percentiles. */
  public Drawing window(double low, double high) {
    if (!(low < high && Double.isFinite(high - low))) {
      throw new IllegalArgumentException(
          "a window's low end (" + low + ") must be below its high end (" + high + "), and finite");
    }
    window = new double[] {low, high};
    return this;
  }

  /** Draws voxels in their true proportions and, if it is oriented, as radiologists view them. */
  public Drawing geometry(@Nullable Geometry place) {
    geometry = place;
    return this;
  }

  /** Names the colour bar's unit, which may be empty. A grey picture has a bar only so. */
  public Drawing colourBar(String unitName) {
    if (unitName.length() > MOST_UNIT_CHARACTERS) {
      throw new IllegalArgumentException(
          "a colour bar's unit has at most " + MOST_UNIT_CHARACTERS + " characters");
    }
    unit = unitName;
    return this;
  }

  /** Shows the three planes through the middle of a volume: axial, coronal and sagittal. */
  public Drawing planes() {
    var _ = Montage.volume(array.shape());
    threePlanes = true;
    return this;
  }

  /** Returns one picture, in which further axes give a montage. */
  public BufferedImage picture() {
    return draw(array, palette());
  }

  /**
   * Returns a picture for each frame, all in one window. Frames lie along {@link Axis#TIME}, or
   * else along the last axis that the planes do not span. Each is drawn when it is asked for.
   */
  public List<BufferedImage> frames() {
    Shape shape = array.shape();
    Axis[] further =
        shape.without(threePlanes ? Montage.volume(shape) : Montage.plane(shape)).axes();
    if (further.length == 0) {
      return List.of(picture());
    }
    Axis axis = List.of(further).contains(Axis.TIME) ? Axis.TIME : further[further.length - 1];
    Palette palette = palette();
    return new AbstractList<>() {
      @Override
      public BufferedImage get(int frame) {
        return draw(array.slice(axis, frame), palette);
      }

      @Override
      public int size() {
        return (int) shape.size(axis);
      }
    };
  }

  /** Writes the picture as {@code .png}, or the frames as an animation in a {@code .gif}. */
  public void write(Path file) throws IOException {
    PictureFormat format =
        PictureFormat.of(file)
            .orElseThrow(
                () ->
                    new IOException(
                        file + ": a picture is written as .png, and an animation as .gif"));
    try (OutputFiles outputs = new OutputFiles()) {
      outputs.writeWith(
          file, array, () -> ArrayFiles.deliver(array, _ -> format.write(outputs, file, this)));
      outputs.commit();
    }
  }

  double frameSeconds() {
    boolean timed = array.size(Axis.TIME) > 1;
    return timed && geometry != null && geometry.timeStep() > 0
        ? geometry.timeStep()
        : USUAL_FRAME_SECONDS;
  }

  private Palette palette() {
    Palette chosen = Palette.of(style, array.toFloatArray());
    return window == null ? chosen : chosen.within(window[0], window[1]);
  }

  private BufferedImage draw(ComplexArray shown, Palette palette) {
    boolean bar = unit != null || !palette.isGrey();
    boolean annotated = bar || threePlanes;
    BufferedImage picture =
        new Montage(shown.shape(), geometry, threePlanes, annotated)
            .draw(shown, palette, annotated);
    return bar ? Legend.withBar(picture, palette, unit == null ? "" : unit) : picture;
  }
}
