package io.github.bartj.raw.route;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.sampling.Magnitudes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A trajectory that repeats one plane's readouts in evenly spaced partitions, as a stack of stars
 * or spirals does. A transform across the partitions makes each plane a problem of its own.
 *
 * @param partitions the numbers of the readouts at each kz, in cycles per field of view
 */
record Stack(TreeMap<Double, List<Integer>> partitions, Shape matrix) {
  /** In cycles per field of view. */
  private static final double TOLERANCE = 0.01;

  static Optional<Stack> of(ComplexArray cycles, Shape matrix) {
    ComplexArray kz = cycles.slice(Axis.READ, 2);
    if (matrix.size(Axis.PHASE2) == 1 || !isRepeated(kz, Axis.PHASE1)) {
      return Optional.empty();
    }
    TreeMap<Double, List<Integer>> partitions = new TreeMap<>();
    float[] values = kz.slice(Axis.PHASE1, 0).toFloatArray();
    for (int readout = 0; 2 * readout < values.length; readout++) {
      double own = values[2 * readout];
      Double near = partitions.ceilingKey(own - TOLERANCE);
      double key = near != null && near <= own + TOLERANCE ? near : own;
      partitions.computeIfAbsent(key, _ -> new ArrayList<>()).add(readout);
    }
    Stack stack = new Stack(partitions, matrix);
    if (!stack.isEven()) {
      return Optional.empty();
    }
    try (ComplexArray sorted = stack.sorted(cycles.range(Axis.READ, 0, 2))) {
      return isRepeated(sorted, Axis.BATCH) ? Optional.of(stack) : Optional.empty();
    }
  }

  /** Whether the partitions have the same readouts, but for at most one that was left as zeros. */
  boolean isWhole(ComplexArray kspace) {
    try (ComplexArray sampled = Coverage.sampled(kspace, Axis.COIL, Axis.PHASE1);
        ComplexArray sorted = sorted(sampled);
        ComplexArray change = ArrayMath.subtract(sorted, sorted.slice(Axis.BATCH, 0))) {
      return ArrayMath.norm(change) <= 1;
    }
  }

  /** The matrix with its planes along {@link Axis#SLICE}. */
  Shape grid() {
    return matrix.without(Axis.PHASE2).with(Axis.SLICE, matrix.size(Axis.PHASE2));
  }

  /** Returns one plane's trajectory. */
  ComplexArray inPlane(ComplexArray cycles) {
    ComplexArray own = central(cycles);
    own.slice(Axis.READ, 2).fill(0, 0);
    return own;
  }

  /** Returns the readouts of the partition nearest the centre. */
  ComplexArray central(ComplexArray listed) {
    double kz = Collections.min(partitions.keySet(), Comparator.comparingDouble(Math::abs));
    try (ComplexArray sorted = sorted(listed)) {
      return sorted.slice(Axis.BATCH, partitions.headMap(kz).size()).copy();
    }
  }

  /** Returns the samples of each plane of the matrix, which may be thinner than the slab. */
  ComplexArray planes(ComplexArray kspace) {
    long count = matrix.size(Axis.PHASE2);
    long middle = count / 2;
    List<Double> kz = List.copyOf(partitions.keySet());
    try (ComplexArray sorted = sorted(kspace);
        ComplexArray waves =
            ComplexArray.generate(
                Shape.of().with(Axis.SLICE, count).with(Axis.BATCH, kz.size()),
                at -> {
                  double z = (double) (at[Axis.SLICE.index()] - middle) / (double) count;
                  double turns = kz.get((int) at[Axis.BATCH.index()]) * z;
                  return Complex.polar(step() / Math.sqrt((double) count), 2 * Math.PI * turns);
                })) {
      Shape shape = sorted.shape().without(Axis.BATCH).with(Axis.SLICE, count);
      return ArrayMath.multiply(ComplexArray.allocate(shape), sorted, waves);
    }
  }

  private double step() {
    return (partitions.lastKey() - partitions.firstKey()) / (partitions.size() - 1);
  }

  /** Whether the partitions are alike in size, and evenly no further apart than Nyquist allows. */
  private boolean isEven() {
    int index = 0;
    for (Map.Entry<Double, List<Integer>> one : partitions.entrySet()) {
      double expected = partitions.firstKey() + index++ * step();
      if (!(Math.abs(one.getKey() - expected) <= TOLERANCE)
          || one.getValue().size() != partitions.firstEntry().getValue().size()) {
        return false;
      }
    }
    return step() <= 1 + TOLERANCE;
  }

  /** Returns the readouts with their partitions along {@link Axis#BATCH}. */
  private ComplexArray sorted(ComplexArray listed) {
    int readouts = partitions.firstEntry().getValue().size();
    ComplexArray sorted =
        ComplexArray.allocate(
            listed.shape().with(Axis.PHASE2, readouts).with(Axis.BATCH, partitions.size()));
    int index = 0;
    for (List<Integer> numbers : partitions.values()) {
      ComplexArray partition = sorted.slice(Axis.BATCH, index++);
      for (int i = 0; i < readouts; i++) {
        partition.slice(Axis.PHASE2, i).copyFrom(listed.slice(Axis.PHASE2, numbers.get(i)));
      }
    }
    return sorted;
  }

  private static boolean isRepeated(ComplexArray cycles, Axis axis) {
    try (ComplexArray change = ArrayMath.subtract(cycles, cycles.slice(axis, 0))) {
      return Magnitudes.largest(change) <= TOLERANCE;
    }
  }
}
