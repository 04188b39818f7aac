package io.github.bartj.interop.python;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Arrays;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** Lets NumPy and Java look at the same memory, which stays until both have let go of it. */
public final class SharedArrays {
  private static final Queue<Long> RETURNED = new ConcurrentLinkedQueue<>();

  private SharedArrays() {}

  /**
   * Returns an array on memory that Python keeps until {@link #returned} names the loan. It counts
   * as live, so that forgotten ones prompt a collection as other arrays do.
   *
   * @param address that of the element whose indices are all 0
   * @param strides in bytes, of any sign
   */
  public static ComplexArray borrow(long loan, long address, long[] sizes, long[] strides) {
    long[] all = Shape.of(sizes).sizes();
    long[] steps = Arrays.copyOf(strides, all.length);
    long first = address;
    long end = address + View.ELEMENT;
    for (int axis = 0; axis < all.length; axis++) {
      long reach = (all[axis] - 1) * steps[axis];
      first += Math.min(reach, 0);
      end += Math.max(reach, 0);
    }
    Buffer buffer = Buffer.adopt(first, end - first, () -> RETURNED.add(loan));
    return Viewed.array(ComplexArray.class, new View(buffer, address, all, steps), true);
  }

  /** The loans that have ended since the last call. */
  public static long[] returned() {
    return Stream.generate(RETURNED::poll)
        .takeWhile(Objects::nonNull)
        .mapToLong(Long::longValue)
        .toArray();
  }

  /** Returns a second owner of the elements, on the host, for Python to close. */
  public static ComplexArray lend(ComplexArray array) {
    return array.to(Device.cpu());
  }

  /** The address, then the sizes, then the strides in bytes, up to the last axis above size 1. */
  public static long[] layout(ComplexArray array) {
    View view = View.of(array);
    int rank = array.shape().rank();
    long[] layout = new long[1 + 2 * rank];
    layout[0] = view.address();
    System.arraycopy(view.sizes(), 0, layout, 1, rank);
    System.arraycopy(view.strides(), 0, layout, 1 + rank, rank);
    return layout;
  }
}
