package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.kernel.CoilConvolutions.COIL_AXIS;
import static io.github.bartj.internal.kernel.CoilConvolutions.MAPS_AXIS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts images into lane blocks. A <em>strip</em> is as many positions along the lane axis as a
 * vector has lanes; it has {@link #lines} blocks across, each {@link #length} elements along. Every
 * remaining axis, other than coils and sets of maps, counts independent <em>problems</em>.
 */
final class Strips {
  /** Stands for an axis of size 1: images have one position along the coil axis. */
  static final int NO_AXIS = COIL_AXIS;

  final int laneAxis;
  final int alongAxis;
  final int acrossAxis;
  final int width;
  final int length;
  final int lines;
  final int count;
  final int sets;
  final int problems;
  final long lineBytes;
  final long[] imageStrides;

  private final long[] sizes;
  private final int[] problemAxes;
  private final int[] inOrder;

  Strips(long[] imageSizes, int laneAxis, int alongAxis, int acrossAxis) {
    this.laneAxis = laneAxis;
    this.alongAxis = alongAxis;
    this.acrossAxis = acrossAxis;
    sizes = imageSizes.clone();
    width = Math.toIntExact(sizes[laneAxis]);
    length = Math.toIntExact(sizes[alongAxis]);
    lines = Math.toIntExact(sizes[acrossAxis]);
    count = Math.ceilDiv(width, LANES);
    sets = Math.toIntExact(sizes[MAPS_AXIS]);
    lineBytes = (long) length * PAIR;
    imageStrides = View.packedStrides(sizes);
    inOrder = LaneMoves.inOrder(length);
    List<Integer> taken = List.of(laneAxis, alongAxis, acrossAxis, MAPS_AXIS);
    problemAxes =
        IntStream.range(0, View.AXES).filter(a -> sizes[a] > 1 && !taken.contains(a)).toArray();
    problems = Arrays.stream(problemAxes).map(a -> (int) sizes[a]).reduce(1, Math::multiplyExact);
  }

  long elements() {
    return (long) width * length * lines * sets * problems;
  }

  /** The byte offset of a problem in an array with these strides. */
  long offset(int problem, long[] strides) {
    long offset = 0;
    int rest = problem;
    for (int axis : problemAxes) {
      offset += rest % sizes[axis] * strides[axis];
      rest /= (int) sizes[axis];
    }
    return offset;
  }

  /** For each problem, the number of the part of a broadcasting array that it uses. */
  int[] parts(View array) {
    long[] steps = new long[View.AXES];
    long step = 1;
    for (int axis : problemAxes) {
      steps[axis] = array.size(axis) > 1 ? step : 0;
      step *= array.size(axis);
    }
    return IntStream.range(0, problems).map(problem -> (int) offset(problem, steps)).toArray();
  }

  /** For each part that {@link #parts} numbers, its address in the array. */
  long[] partAddresses(View array) {
    int[] parts = parts(array);
    long[] strides = array.strides();
    long[] addresses = new long[parts[problems - 1] + 1];
    for (int problem = 0; problem < problems; problem++) {
      addresses[parts[problem]] = array.address() + offset(problem, strides);
    }
    return addresses;
  }

  /** Copies one line of one set from an array with these strides; absent lanes become 0. */
  void pack(long block, long array, long[] strides, int strip, int line, int set) {
    long from = array + start(strides, strip, line, set);
    int lanes = Math.min(LANES, width - strip * LANES);
    long step = strides[alongAxis];
    if (lanes == LANES && strides[laneAxis] == View.ELEMENT) {
      LaneMoves.split(block, from, BYTES, step, length);
      return;
    }
    if (lanes < LANES) {
      LaneMoves.pad(block, 0, length);
    }
    for (int i = 0; i < length; i++) {
      Raw.copyElements(
          block + (long) i * PAIR, View.ELEMENT, from + i * step, strides[laneAxis], lanes);
    }
    LaneMoves.split(block, block, BYTES, PAIR, length);
  }

  /** Packs one line of an image, set after set. */
  void packSets(long blocks, long image, int strip, int line) {
    for (int set = 0; set < sets; set++) {
      pack(blocks + set * lineBytes, image, imageStrides, strip, line, set);
    }
  }

  /** The reverse of {@link #packSets}. It may spoil the blocks. */
  void unpackSets(long image, long blocks, int strip, int line) {
    for (int set = 0; set < sets; set++) {
      unpack(image, blocks + set * lineBytes, strip, line, set);
    }
  }

  private void unpack(long image, long block, int strip, int line, int set) {
    long to = image + start(imageStrides, strip, line, set);
    int lanes = Math.min(LANES, width - strip * LANES);
    long step = imageStrides[alongAxis];
    if (lanes == LANES && imageStrides[laneAxis] == View.ELEMENT) {
      LaneMoves.merge(to, BYTES, step, block, inOrder, length);
      return;
    }
    LaneMoves.merge(block, BYTES, PAIR, block, inOrder, length);
    for (int i = 0; i < length; i++) {
      Raw.copyElements(
          to + i * step, imageStrides[laneAxis], block + (long) i * PAIR, View.ELEMENT, lanes);
    }
  }

  private long start(long[] strides, int strip, int line, int set) {
    return (long) strip * LANES * strides[laneAxis]
        + line * strides[acrossAxis]
        + set * strides[MAPS_AXIS];
  }
}
