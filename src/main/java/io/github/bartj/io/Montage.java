package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays an array's planes out in rows, all at one scale in millimetres. */
final class Montage {
  private static final long MOST_PIXELS = 1L << 28;

  /** A picture with text is enlarged to about this size. */
  private static final int LEGIBLE_SIDE = 256;

  private final Shape shape;
  private final List<Plane> planes = new ArrayList<>();

  /** The axes that no plane spans. Each of their positions gets a tile of every plane. */
  private final Shape tiles;

  private final int columns;
  private final int rows;
  private final double pixelsPerMillimetre;
  private final int margin;

  Montage(Shape shape, @Nullable Geometry geometry, boolean threePlanes, boolean annotated) {
    this.shape = shape;
    Axis[] spanned = threePlanes ? volume(shape) : plane(shape);
    for (int i = 0; i < spanned.length; i++) {
      for (int j = i + 1; j < spanned.length; j++) {
        planes.add(Plane.of(shape, spanned[i], spanned[j], geometry));
      }
    }
    boolean oriented =
        geometry != null
            && geometry.oriented()
            && Plane.isSpatial(shape, spanned[0])
            && Plane.isSpatial(shape, spanned[1]);
    if (oriented) {
      planes.sort(Comparator.comparingInt(plane -> -plane.normal()));
    }
    margin = oriented && annotated ? Legend.MARGIN : 0;
    tiles = shape.without(spanned);
    int count = (int) tiles.elements();
    rows = threePlanes ? count : (int) Math.sqrt(count);
    columns = Math.ceilDiv(count, rows);
    double finest = Double.MAX_VALUE;
    double longest = 0;
    for (Plane plane : planes) {
      for (Plane.Side side : List.of(plane.right(), plane.down())) {
        finest = Math.min(finest, side.step().length());
        longest = Math.max(longest, side.size() * side.step().length() * Math.max(rows, columns));
      }
    }
    double zoom = annotated ? Math.max(1, Math.rint(LEGIBLE_SIDE * finest / longest)) : 1;
    pixelsPerMillimetre = zoom / finest;
    if ((double) columns * width() * rows * height() > MOST_PIXELS) {
      throw new IllegalArgumentException(
          "a picture of " + shape + " would have more than 2^28 pixels; take slices of it");
    }
  }

  /** The two axes that a picture of this shape spans. */
  static Axis[] plane(Shape shape) {
    Axis[] axes = shape.axes();
    Axis first = axes.length > 0 ? axes[0] : Axis.READ;
    Axis spare = first == Axis.PHASE1 ? Axis.PHASE2 : Axis.PHASE1;
    return new Axis[] {first, axes.length > 1 ? axes[1] : spare};
  }

  static Axis[] volume(Shape shape) {
    Axis[] axes = {Axis.READ, Axis.PHASE1, Plane.depth(shape)};
    if (shape.only(axes).axes().length < axes.length) {
      throw new IllegalArgumentException(
          "three planes need a volume or a stack of slices, and not " + shape);
    }
    return axes;
  }

  BufferedImage draw(ComplexArray array, Palette palette, boolean inColour) {
    int width = (int) width();
    int height = (int) height();
    BufferedImage picture =
        new BufferedImage(
            columns * width,
            rows * height,
            inColour ? BufferedImage.TYPE_INT_RGB : BufferedImage.TYPE_BYTE_GRAY);
    for (int tile = 0; tile < tiles.elements(); tile++) {
      long[] index = Plane.indices(tiles, tile);
      for (Axis axis : shape.without(tiles.axes()).axes()) {
        index[axis.index()] = shape.size(axis) / 2;
      }
      int x = tile % columns * width;
      for (Plane plane : planes) {
        int across = (int) pixels(plane.right());
        int down = (int) pixels(plane.down());
        int y = tile / columns * height + (height + margin - down) / 2;
        x += margin;
        paint(picture, x, y, plane, plane.rows(array, index), palette);
        if (margin > 0 && tile == 0) {
          Legend.nameSides(picture, plane, x, y, across, down);
        }
        x += across;
      }
    }
    return picture;
  }

  /** Grey is interpolated between voxels. Colours are not, since a map has no values there. */
  private void paint(
      BufferedImage picture, int left, int top, Plane plane, float[] parts, Palette palette) {
    int across = plane.right().size();
    int down = plane.down().size();
    int[] colours = new int[across * down];
    for (int i = 0; i < colours.length; i++) {
      colours[i] = palette.rgb(parts[2 * i], parts[2 * i + 1]);
    }
    int width = (int) pixels(plane.right());
    int height = (int) pixels(plane.down());
    boolean grey = picture.getType() == BufferedImage.TYPE_BYTE_GRAY;
    int[] row = new int[width];
    for (int y = 0; y < height; y++) {
      double v = Math.clamp((y + 0.5) * down / height - 0.5, 0, down - 1);
      for (int x = 0; x < width; x++) {
        double u = Math.clamp((x + 0.5) * across / width - 0.5, 0, across - 1);
        if (palette.isGrey()) {
          double above = between(colours, ((int) v) * across, u);
          double below = between(colours, (int) Math.ceil(v) * across, u);
          row[x] =
              (grey ? 1 : 0x010101) * (int) Math.round(above + (v - (int) v) * (below - above));
        } else {
          row[x] = colours[(int) Math.round(v) * across + (int) Math.round(u)];
        }
      }
      if (grey) {
        picture.getRaster().setSamples(left, top + y, width, 1, 0, row);
      } else {
        picture.getRaster().setDataElements(left, top + y, width, 1, row);
      }
    }
  }

  private static double between(int[] greys, int row, double position) {
    int before = greys[row + (int) position] & 0xff;
    int after = greys[row + (int) Math.ceil(position)] & 0xff;
    return before + (position - (int) position) * (after - before);
  }

  private double width() {
    return planes.stream().mapToDouble(plane -> pixels(plane.right()) + margin).sum();
  }

  private double height() {
    return planes.stream().mapToDouble(plane -> pixels(plane.down()) + margin).max().orElseThrow();
  }

  private double pixels(Plane.Side side) {
    return Math.rint(side.size() * side.step().length() * pixelsPerMillimetre);
  }
}
