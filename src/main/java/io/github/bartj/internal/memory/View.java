package io.github.bartj.internal.memory;

import java.util.Arrays;

/** Complex elements of a buffer on {@value #AXES} axes. Strides are in bytes. Immutable. */
public final class View {
  public static final int AXES = 16;
  public static final int ELEMENT = 2 * Float.BYTES;

  private final Buffer buffer;
  private final long address;
  private final long[] sizes;
  private final long[] strides;
  private final long elements;
  private final boolean contiguous;
  private final long lowest;
  private final long end;

  /** Shorter arrays stand for trailing axes of size 1. Throws if the view leaves the buffer. */
  public View(Buffer buffer, long address, long[] sizes, long[] strides) {
    this.buffer = buffer;
    this.address = address;
    this.sizes = padded(sizes);
    this.strides = new long[AXES];
    long count = 1;
    long low = address;
    long high = address;
    boolean packed = true;
    for (int axis = 0; axis < sizes.length; axis++) {
      if (sizes[axis] > 1) {
        this.strides[axis] = strides[axis];
        packed &= strides[axis] == count * ELEMENT;
        long reach = Math.multiplyExact(sizes[axis] - 1, strides[axis]);
        low = Math.addExact(low, Math.min(reach, 0));
        high = Math.addExact(high, Math.max(reach, 0));
        count = Math.multiplyExact(count, sizes[axis]);
      }
    }
    this.elements = count;
    this.contiguous = packed;
    this.lowest = low;
    this.end = high + ELEMENT;
    if (lowest < buffer.address() || end > buffer.address() + buffer.bytes()) {
      throw new IndexOutOfBoundsException("the view leaves its " + buffer.bytes() + " bytes");
    }
  }

  /** A column-major view from the start of a buffer. */
  public static View packed(Buffer buffer, long... sizes) {
    return new View(buffer, buffer.address(), sizes, packedStrides(sizes));
  }

  public static View of(Viewed array) {
    return array.view;
  }

  public static long[] packedStrides(long[] sizes) {
    long[] strides = new long[sizes.length];
    long stride = ELEMENT;
    for (int axis = 0; axis < sizes.length; axis++) {
      strides[axis] = stride;
      stride *= sizes[axis];
    }
    return strides;
  }

  public Buffer buffer() {
    return buffer;
  }

  /** The address of the element whose indices are all 0. */
  public long address() {
    return address;
  }

  public long size(int axis) {
    return sizes[axis];
  }

  /** The stride in bytes; 0 along an axis of size 1, so that such an axis broadcasts. */
  public long stride(int axis) {
    return strides[axis];
  }

  public long[] sizes() {
    return sizes.clone();
  }

  public long[] strides() {
    return strides.clone();
  }

  public long elements() {
    return elements;
  }

  public boolean isContiguous() {
    return contiguous;
  }

  /** Whether several indices name one element, which makes the view unfit as an output. */
  public boolean repeats() {
    for (int axis = 0; axis < AXES && !contiguous; axis++) {
      if (sizes[axis] > 1 && strides[axis] == 0) {
        return true;
      }
    }
    return false;
  }

  /** Whether the address ranges of the two views meet. */
  public boolean overlaps(View other) {
    return lowest < other.end && other.lowest < end;
  }

  /** Whether both views name the same elements in the same order. */
  public boolean coincides(View other) {
    return address == other.address
        && Arrays.equals(sizes, other.sizes)
        && Arrays.equals(strides, other.strides);
  }

  private static long[] padded(long[] sizes) {
    long[] all = Arrays.copyOf(sizes, AXES);
    Arrays.fill(all, sizes.length, AXES, 1);
    return all;
  }
}
