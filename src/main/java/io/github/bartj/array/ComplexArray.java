package io.github.bartj.array;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Single-precision complex numbers outside the Java heap, on sixteen {@linkplain Axis axes}, in
 * column-major order as in BART. {@link ArrayMath} has the arithmetic.
 *
 * <p>Closing an array frees its memory at once; one that is forgotten is freed after a garbage
 * collection. Methods that return a <em>view</em> copy nothing: the view shares the elements and
 * keeps them from being collected, closing it does nothing, and it ends when its array is closed.
 * Use after that throws {@link IllegalStateException}. Any thread may use or close an array.
 *
 * <p>The factories make arrays on the host, and {@link #to} moves them to another {@link Device}.
 * There {@link #get}, {@link #set} and {@link #segment} are refused.
 */
@SuppressWarnings("exports")
public final class ComplexArray extends Viewed implements AutoCloseable {
  static {
    register((view, owner) -> new ComplexArray(view, Shape.of(view.sizes()), owner));
  }

  private final Shape shape;

  private ComplexArray(View view, Shape shape, boolean owner) {
    super(view, owner);
    this.shape = shape;
  }

  /** Returns a new array whose elements are undefined until they are written. */
  public static ComplexArray allocate(Shape shape) {
    Buffer buffer = Buffer.allocate(shape.elements() * View.ELEMENT);
    return new ComplexArray(View.packed(buffer, shape.sizes()), shape, true);
  }

  /** Returns a new array of zeros. */
  public static ComplexArray zeros(Shape shape) {
    return allocate(shape).fill(0, 0);
  }

  /** Returns a new array of zeros with these leading sizes. */
  public static ComplexArray zeros(long... sizes) {
    return zeros(Shape.of(sizes));
  }

  /** Returns a new array of ones. */
  public static ComplexArray ones(Shape shape) {
    return allocate(shape).fill(1, 0);
  }

  /** Returns a new array of these values: real and imaginary parts in turn, first axis fastest. */
  public static ComplexArray of(Shape shape, float... interleaved) {
    requireLength(shape, interleaved.length, 2);
    ComplexArray array = Ledger.inEarnest(() -> allocate(shape));
    long address = View.of(array).address();
    MemorySegment.copy(interleaved, 0, Raw.ALL, JAVA_FLOAT, address, interleaved.length);
    return array;
  }

  /** Returns a new array of these real values, first axis fastest. */
  public static ComplexArray ofReal(Shape shape, double... values) {
    requireLength(shape, values.length, 1);
    ComplexArray array = Ledger.inEarnest(() -> allocate(shape));
    long address = View.of(array).address();
    for (int i = 0; i < values.length; i++) {
      Raw.setComplex(address + (long) i * View.ELEMENT, (float) values[i], 0);
    }
    return array;
  }

  /** Returns a new array with a function's value at each element's sixteen indices. */
  public static ComplexArray generate(Shape shape, Function<long[], Complex> element) {
    try (ComplexArray array = allocate(shape)) {
      long address = View.of(array).address();
      long[] sizes = shape.sizes();
      long[] index = new long[sizes.length];
      for (long i = 0, count = Ledger.rounds(shape.elements()); i < count; i++) {
        Complex value = element.apply(index.clone());
        Raw.setComplex(address + i * View.ELEMENT, (float) value.real(), (float) value.imaginary());
        for (int axis = 0; axis < sizes.length && ++index[axis] == sizes[axis]; axis++) {
          index[axis] = 0;
        }
      }
      return array.share();
    }
  }

  /** Returns a new array whose real and imaginary parts are standard normal, the same per seed. */
  public static ComplexArray random(Shape shape, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    ComplexArray array = allocate(shape);
    long address = View.of(array).address();
    for (long i = 0, count = Ledger.rounds(2 * shape.elements()); i < count; i++) {
      Raw.setFloat(address + i * Float.BYTES, (float) random.nextGaussian());
    }
    return array;
  }

  /** Returns the sizes. */
  public Shape shape() {
    return shape;
  }

  /** Returns the size along an axis. */
  public long size(Axis axis) {
    return shape.size(axis);
  }

  /** Returns where the elements lie. */
  public Device device() {
    return Device.of(View.of(this).buffer());
  }

  /**
   * Returns these elements on a device, for the caller to close: a contiguous copy, or a {@link
   * #share} if they are there already.
   */
  public ComplexArray to(Device device) {
    if (device.equals(device())) {
      return share();
    }
    try (ComplexArray moved = device.allocate(shape)) {
      return moved.copyFrom(this).share();
    }
  }

  /** Returns the number of elements times their size of 8 bytes, whatever the strides. */
  public long nbytes() {
    return shape.elements() * View.ELEMENT;
  }

  /** Returns whether the elements follow each other in memory, first axis fastest. */
  public boolean isContiguous() {
    return View.of(this).isContiguous();
  }

  /** Returns the element at these indices; those left out are 0. */
  public Complex get(long... index) {
    long address = addressOf(index);
    Buffer buffer = View.of(this).buffer();
    buffer.acquire();
    try {
      return new Complex(Raw.getFloat(address), Raw.getFloat(address + Float.BYTES));
    } finally {
      buffer.release();
    }
  }

  /** Sets the element at these indices; those left out are 0. */
  public ComplexArray set(Complex value, long... index) {
    long address = addressOf(index);
    Buffer buffer = View.of(this).buffer();
    buffer.acquire();
    try {
      Raw.setComplex(address, (float) value.real(), (float) value.imaginary());
      return this;
    } finally {
      buffer.release();
    }
  }

  /** Sets every element, and returns this array. */
  public ComplexArray fill(double real, double imaginary) {
    return ArrayMath.fill(this, real, imaginary);
  }

  /**
   * Copies another array's elements, repeated along its axes of size 1, and returns this array. It
   * is the one operation whose arrays may be on different devices.
   */
  public ComplexArray copyFrom(ComplexArray source) {
    if (!Objects.equals(View.of(this).buffer().device(), View.of(source).buffer().device())) {
      return Device.transfer(this, source);
    }
    int split = Math.max(MappedFile.axisToSplit(this), MappedFile.axisToSplit(source));
    if (split < 0) {
      ArrayMath.copy(this, source);
      MappedFile.forget(this);
      MappedFile.forget(source);
      return this;
    }
    Axis axis = Axis.of(split);
    ComplexArray all = source.broadcast(shape);
    long half = size(axis) / 2;
    range(axis, 0, half).copyFrom(all.range(axis, 0, half));
    range(axis, half, size(axis)).copyFrom(all.range(axis, half, size(axis)));
    return this;
  }

  /** Returns a new contiguous array with the same elements. */
  public ComplexArray copy() {
    Operation.requireUsable(this, this);
    return like(shape).copyFrom(this);
  }

  /** Returns a new array on this one's device, whose elements are undefined until written. */
  public ComplexArray like(Shape newShape) {
    return View.of(this).buffer().isOnHost() ? allocate(newShape) : device().allocate(newShape);
  }

  /**
   * Returns a contiguous array with these elements, for the caller to close. It shares this array's
   * memory if that is contiguous, and keeps it even after this array is closed; else it is a copy.
   */
  public ComplexArray contiguous() {
    return isContiguous() ? share() : copy();
  }

  /** Returns a second owner of these elements: their memory stays until both are closed. */
  public ComplexArray share() {
    View view = View.of(this);
    View shared = new View(view.buffer().share(), view.address(), view.sizes(), view.strides());
    return new ComplexArray(shared, shape, true);
  }

  /** Returns the real and imaginary parts in turn, first axis fastest. */
  public float[] toFloatArray() {
    if (shape.elements() > Integer.MAX_VALUE / 2 - 8) {
      throw new IllegalStateException(this + " is too large for a Java array; take slices of it");
    }
    try (ComplexArray onHost = to(Device.cpu());
        ComplexArray packed = onHost.contiguous()) {
      return Raw.ALL.asSlice(View.of(packed).address(), nbytes()).toArray(JAVA_FLOAT);
    }
  }

  /** Returns the magnitudes, first axis fastest. */
  public float[] magnitudes() {
    try (ComplexArray abs = ArrayMath.abs(this)) {
      float[] parts = abs.toFloatArray();
      float[] magnitudes = new float[parts.length / 2];
      for (int i = 0; i < magnitudes.length; i++) {
        magnitudes[i] = parts[2 * i];
      }
      return magnitudes;
    }
  }

  /** Returns the memory of a contiguous array, without a copy. It ends when the array is closed. */
  public MemorySegment segment() {
    requireHost();
    requireContiguous("has no single segment");
    View view = View.of(this);
    return view.buffer().segment().asSlice(view.address() - view.buffer().address(), nbytes());
  }

  /** Returns a view of one position along an axis, which is left with size 1. */
  public ComplexArray slice(Axis axis, long index) {
    return range(axis, index, index + 1);
  }

  /** Returns a view of the positions from {@code from} up to but not including {@code to}. */
  public ComplexArray range(Axis axis, long from, long to) {
    return range(axis, from, to, 1);
  }

  /** Returns a view of every {@code step}th position of a range. */
  public ComplexArray range(Axis axis, long from, long to, long step) {
    if (from < 0 || to <= from || to > size(axis) || step < 1) {
      throw new IndexOutOfBoundsException(
          "cannot take "
              + from
              + " up to "
              + to
              + " in steps of "
              + step
              + " along "
              + axis.describe()
              + " of "
              + shape);
    }
    long[] strides = View.of(this).strides();
    long offset = from * strides[axis.index()];
    strides[axis.index()] *= step;
    return view(offset, shape.with(axis, Math.ceilDiv(to - from, step)), strides);
  }

  /**
   * Returns a view of the middle, in which the element at half the size is again at half the size.
   */
  public ComplexArray centre(Shape smaller) {
    ComplexArray part = this;
    for (Axis axis : Axis.values()) {
      long from = size(axis) / 2 - smaller.size(axis) / 2;
      part = part.range(axis, from, from + smaller.size(axis));
    }
    return part;
  }

  /** Returns a view with two axes exchanged. */
  public ComplexArray transpose(Axis first, Axis second) {
    View view = View.of(this);
    long[] sizes = shape.sizes();
    long[] strides = view.strides();
    sizes[first.index()] = size(second);
    sizes[second.index()] = size(first);
    strides[first.index()] = view.stride(second.index());
    strides[second.index()] = view.stride(first.index());
    return view(0, Shape.of(sizes), strides);
  }

  /** Returns a view that runs backwards along an axis. */
  public ComplexArray flip(Axis axis) {
    long[] strides = View.of(this).strides();
    long offset = (size(axis) - 1) * strides[axis.index()];
    strides[axis.index()] *= -1;
    return view(offset, shape, strides);
  }

  /** Returns a view that repeats the elements along axes of size 1. It cannot be an output. */
  public ComplexArray broadcast(Shape larger) {
    shape.requireBroadcastsTo(larger, "the array", "the shape asked for");
    return view(0, larger, View.of(this).strides());
  }

  /** Returns a view of a contiguous array with other sizes and the same number of elements. */
  public ComplexArray reshape(Shape other) {
    requireContiguous("cannot be reshaped");
    if (other.elements() != shape.elements()) {
      throw new IllegalArgumentException(
          "cannot reshape "
              + shape
              + " ("
              + shape.elements()
              + " elements) to "
              + other
              + " ("
              + other.elements()
              + ")");
    }
    return view(0, other, View.packedStrides(other.sizes()));
  }

  /** Frees the memory, once operations that are using it have ended. On a view it does nothing. */
  @Override
  public void close() {
    if (isOwner()) {
      View.of(this).buffer().close();
    }
  }

  /** Returns the shape and the device, such as {@code ComplexArray[320x320x1x8 on cpu]}. */
  @Override
  public String toString() {
    String state = View.of(this).buffer().isClosed() ? ", closed" : "";
    return "ComplexArray[" + shape + " on " + device() + state + "]";
  }

  private ComplexArray view(long offset, Shape viewShape, long[] strides) {
    View view = View.of(this);
    View part = new View(view.buffer(), view.address() + offset, viewShape.sizes(), strides);
    return new ComplexArray(part, viewShape, false);
  }

  private void requireHost() {
    if (!View.of(this).buffer().isOnHost()) {
      throw new IllegalStateException(
          "the elements of " + this + " cannot be reached from Java; take to(Device.cpu()) first");
    }
  }

  private long addressOf(long[] index) {
    requireHost();
    View view = View.of(this);
    long address = view.address();
    for (int axis = 0; axis < index.length; axis++) {
      if (axis >= View.AXES || index[axis] < 0 || index[axis] >= view.size(axis)) {
        throw new IndexOutOfBoundsException(
            "index " + Arrays.toString(index) + " is outside " + shape + " along axis " + axis);
      }
      address += index[axis] * view.stride(axis);
    }
    return address;
  }

  private void requireContiguous(String consequence) {
    if (!isContiguous()) {
      throw new IllegalStateException(
          this + " is a strided view and " + consequence + "; take a copy() first");
    }
  }

  private static void requireLength(Shape shape, int length, int perElement) {
    if (length != shape.elements() * perElement) {
      throw new IllegalArgumentException(
          "shape " + shape + " takes " + shape.elements() * perElement + " values, not " + length);
    }
  }
}
