package io.github.bartj.interop;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.View;
import java.lang.foreign.MemorySegment;
import java.util.AbstractList;
import java.util.Arrays;
import net.imglib2.Cursor;
import net.imglib2.RandomAccessibleInterval;
import net.imglib2.img.Img;
import net.imglib2.img.basictypeaccess.FloatAccess;
import net.imglib2.img.basictypeaccess.array.ArrayDataAccess;
import net.imglib2.img.planar.PlanarImg;
import net.imglib2.type.numeric.ComplexType;
import net.imglib2.type.numeric.complex.ComplexFloatType;
import net.imglib2.view.Views;

/**
 * Arrays as images of ImgLib2, on which Fiji and BigDataViewer build. Axis {@code d} of an array is
 * dimension {@code d} of its image. Add {@code net.imglib2:imglib2} to a project that uses this.
 */
@SuppressWarnings("exports")
public final class ImgLib2 {
  private static final long MAX_PLANE = Integer.MAX_VALUE / 2;

  private ImgLib2() {}

  /**
   * Returns an image of at least two dimensions that shares an array's elements, strided or not.
   * Once the array is closed, using the image throws {@link IllegalStateException}.
   */
  public static Img<ComplexFloatType> view(ComplexArray array) {
    Shape shape = array.shape();
    long plane = shape.size(0) * shape.size(1);
    if (plane > MAX_PLANE || shape.elements() / plane > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          array + " is too large for ImgLib2, which takes under 2^31 planes of under 2^30 pixels");
    }
    ComplexFloatType type = new ComplexFloatType();
    long[] sizes = Arrays.copyOf(shape.sizes(), Math.max(2, shape.rank()));
    PlanarImg<ComplexFloatType, Plane> image =
        new PlanarImg<>(new Planes(array), sizes, type.getEntitiesPerPixel());
    image.setLinkedType(new ComplexFloatType(image));
    return image;
  }

  /** Returns a new array with the pixels of any real or complex image. */
  public static ComplexArray copyOf(RandomAccessibleInterval<? extends ComplexType<?>> image) {
    ComplexArray array = ComplexArray.allocate(Shape.of(image.dimensionsAsLongArray()));
    try (ComplexArray lent = array.share()) {
      MemorySegment memory = lent.segment();
      Cursor<? extends ComplexType<?>> pixels = Views.flatIterable(image).cursor();
      for (long part = 0; pixels.hasNext(); part += 2) {
        ComplexType<?> pixel = pixels.next();
        memory.setAtIndex(JAVA_FLOAT, part, pixel.getRealFloat());
        memory.setAtIndex(JAVA_FLOAT, part + 1, pixel.getImaginaryFloat());
      }
    }
    return array;
  }

  /** Makes each plane when it is asked for, so that a view costs the same at any size. */
  private static final class Planes extends AbstractList<Plane> {
    private final View view;
    private final MemorySegment memory;

    Planes(ComplexArray array) {
      view = View.of(array);
      memory = view.buffer().segment();
    }

    @Override
    public int size() {
      return (int) (view.elements() / (view.size(0) * view.size(1)));
    }

    @Override
    public Plane get(int index) {
      long start = view.address() - view.buffer().address();
      long rest = index;
      for (int axis = 2; rest > 0; rest /= view.size(axis++)) {
        start += rest % view.size(axis) * view.stride(axis);
      }
      return new Plane(
          memory, start, (int) view.size(0), (int) view.size(1), view.stride(0), view.stride(1));
    }
  }

  /** ImgLib2 counts the real and imaginary parts of a plane in turn. */
  private record Plane(
      MemorySegment memory, long start, int width, int height, long step, long rowStep)
      implements FloatAccess, ArrayDataAccess<Plane> {
    private long offset(int part) {
      int pixel = part >> 1;
      long inPlane =
          rowStep == width * step ? pixel * step : pixel % width * step + pixel / width * rowStep;
      return start + inPlane + (part & 1) * (long) Float.BYTES;
    }

    @Override
    public float getValue(int part) {
      return memory.get(JAVA_FLOAT, offset(part));
    }

    @Override
    public void setValue(int part, float value) {
      memory.set(JAVA_FLOAT, offset(part), value);
    }

    @Override
    public int getArrayLength() {
      return 2 * width * height;
    }

    @Override
    public Object getCurrentStorageArray() {
      throw new UnsupportedOperationException(
          "the pixels lie outside the Java heap; take a copy()");
    }

    @Override
    public Plane createArray(int length) {
      throw new UnsupportedOperationException("a view makes no planes of its own");
    }
  }
}
