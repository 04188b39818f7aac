package io.github.bartj.mri;

import static io.github.bartj.internal.backend.LinearAlgebra.ALONE;
import static io.github.bartj.internal.backend.LinearAlgebra.bytes;
import static io.github.bartj.internal.memory.View.ELEMENT;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which voxels a sampling pattern folds onto each other. SENSE's normal matrix has one block for
 * each such group, whose entries are the point-spread function times the products of the maps.
 */
final class Folding {
  /** Of the point-spread function's peak; anything less is the rounding of the FFT. */
  private static final double NEGLIGIBLE = 1e-5;

  /** A smaller pivot of a block with a unit diagonal is rounding: g would be above 300. */
  private static final double SINGULAR = 3e-3;

  private final int[] sizes = new int[3];

  /** By the difference of two voxels, interleaved, and 1 for a voxel and itself. */
  private final float[] spread;

  /** The differences between a voxel and those of its group. */
  private final List<Integer> shifts = new ArrayList<>(List.of(0));

  Folding(ComplexArray pattern, Shape image) {
    Arrays.setAll(sizes, axis -> (int) image.size(axis));
    try (ComplexArray whole = pattern.broadcast(image).copy();
        Fft fft = Fft.of(image, Axis.spatial()).inverse().centred()) {
      fft.execute(whole, whole);
      float[] centred = whole.toFloatArray();
      int centre = voxel(sizes[0] / 2, sizes[1] / 2, sizes[2] / 2);
      spread = new float[centred.length];
      for (int i = 0; i < spread.length; i++) {
        spread[i] = centred[2 * combined(i / 2, 1, centre) + i % 2] / centred[2 * centre];
      }
    }
    BitSet known = new BitSet();
    known.set(0);
    for (int shift = 1; shift < spread.length / 2; shift++) {
      if (!known.get(shift) && Math.hypot(spread[2 * shift], spread[2 * shift + 1]) > NEGLIGIBLE) {
        include(shift, known);
      }
    }
  }

  /** Writes each voxel's g-factor for contiguous maps. */
  void amplification(ComplexArray maps, ComplexArray factors) {
    int coils = (int) maps.size(Axis.COIL);
    int most = shifts.size();
    try (ComplexArray norms = ArrayMath.rss(maps, Axis.COIL);
        ComplexArray unit = ArrayMath.divide(maps, norms);
        Workspace work = new Workspace()) {
      List<int[]> groups = groups(norms.magnitudes());
      int workers = Pool.workersFor(maps.shape().elements() * most);
      long room = bytes(most, 2 * most + coils);
      long buffers = work.allocate(workers * room);
      Pool.run(
          groups.size(),
          workers,
          (group, worker) -> unfold(groups.get(group), unit, factors, buffers + worker * room));
    }
  }

  private void include(int shift, BitSet known) {
    for (int i = 0; i < shifts.size(); i++) {
      int further = combined(shifts.get(i), 1, shift);
      if (!known.get(further)) {
        known.set(further);
        shifts.add(further);
      }
      if (shifts.size() > GFactor.MAX_FOLDED) {
        throw new IllegalArgumentException(
            "the pattern folds more than "
                + GFactor.MAX_FOLDED
                + " voxels onto each other, which is too many for the closed form;"
                + " use pseudo-replicas");
      }
    }
  }

  /** The voxels that have maps, in groups. */
  private List<int[]> groups(float[] norms) {
    List<int[]> groups = new ArrayList<>();
    BitSet taken = new BitSet();
    for (int first = 0; first < norms.length; first = taken.nextClearBit(first)) {
      int voxel = first;
      int[] group = shifts.stream().mapToInt(shift -> combined(voxel, 1, shift)).toArray();
      Arrays.stream(group).forEach(taken::set);
      int[] mapped = IntStream.of(group).filter(one -> norms[one] > 0).toArray();
      if (mapped.length > 0) {
        groups.add(mapped);
      }
    }
    return groups;
  }

  /** With a block L Lᴴ of unit diagonal, a voxel's g is the norm of its column of L⁻¹. */
  private void unfold(int[] group, ComplexArray unitMaps, ComplexArray factors, long buffer) {
    Cancellation.check("the g-factor");
    int n = group.length;
    long inverse = buffer + bytes(n, n);
    fillBlock(group, unitMaps, buffer, inverse + bytes(n, n));
    boolean regular = factorise(n, buffer);
    if (regular) {
      Raw.clear(inverse, bytes(n, n));
      IntStream.range(0, n).forEach(i -> Raw.setFloat(inverse + bytes(n + 1, i), 1));
      ALONE.solveLower(Form.PLAIN, n, n, buffer, inverse);
    }
    long address = View.of(factors).address();
    for (int i = 0; i < n; i++) {
      double square = regular ? 0 : Double.POSITIVE_INFINITY;
      for (int part = 0; part < 2 * n && regular; part++) {
        float value = Raw.getFloat(inverse + bytes(n, i) + (long) part * Float.BYTES);
        square += value * value;
      }
      Raw.setFloat(address + (long) group[i] * ELEMENT, (float) Math.sqrt(square));
    }
  }

  private void fillBlock(int[] group, ComplexArray maps, long block, long columns) {
    int n = group.length;
    int coils = (int) maps.size(Axis.COIL);
    long stride = (long) spread.length / 2 * ELEMENT;
    long address = View.of(maps).address();
    for (int i = 0; i < n; i++) {
      long source = address + (long) group[i] * ELEMENT;
      Raw.copyElements(columns + bytes(coils, i), ELEMENT, source, stride, coils);
    }
    ALONE.herk(Form.ADJOINT, n, coils, 1, columns, coils, 0, block, n);
    for (int j = 0; j < n; j++) {
      for (int i = j + 1; i < n; i++) {
        long entry = block + bytes(n, j) + (long) i * ELEMENT;
        int at = 2 * combined(group[i], -1, group[j]);
        float real = Raw.getFloat(entry);
        float imaginary = Raw.getFloat(entry + Float.BYTES);
        Raw.setComplex(
            entry,
            real * spread[at] - imaginary * spread[at + 1],
            real * spread[at + 1] + imaginary * spread[at]);
      }
    }
  }

  private static boolean factorise(int n, long block) {
    try {
      ALONE.cholesky(n, block);
    } catch (IllegalArgumentException notPositive) {
      return false;
    }
    return IntStream.range(0, n).allMatch(i -> Raw.getFloat(block + bytes(n + 1, i)) > SINGULAR);
  }

  /** The sum or difference of two positions, which wraps around each axis. */
  private int combined(int a, int sign, int b) {
    int plane = sizes[0] * sizes[1];
    return voxel(
        Math.floorMod(a % sizes[0] + sign * (b % sizes[0]), sizes[0]),
        Math.floorMod(a % plane / sizes[0] + sign * (b % plane / sizes[0]), sizes[1]),
        Math.floorMod(a / plane + sign * (b / plane), sizes[2]));
  }

  private int voxel(int x, int y, int z) {
    return (z * sizes[1] + y) * sizes[0] + x;
  }
}
