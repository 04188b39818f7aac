package io.github.bartj.internal.pulseq;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** How far a sequence's imaging samples spread along x, y and z, and what field they encode. */
public final class Space {
  /** Enough positions to find the edges of any trajectory, in a fraction of a second. */
  private static final int SURVEYED = 1 << 21;

  private static final int FEWEST_SURVEYED = 16;

  /** An axis encodes if its samples are nearly a cycle per field apart. */
  private static final double LEAST_SPREAD = 0.75;

  /** Where no field is stated, a spread below this share of the widest is rounding. */
  private static final double LEAST_SHARE = 1e-3;

  /** Radial and spiral readouts come this near to the same reach along each axis of their plane. */
  private static final double ROUND = 0.9;

  private final double[] lowest = new double[3];
  private final double[] highest = new double[3];
  private final double[] travel = new double[3];
  private final double[] field = new double[3];
  private final boolean[] encodes = new boolean[3];
  private double longestStep;

  Space(Sequence sequence, List<Acquisition> imaging) {
    Arrays.fill(lowest, imaging.isEmpty() ? 0 : Double.POSITIVE_INFINITY);
    Arrays.fill(highest, imaging.isEmpty() ? 0 : Double.NEGATIVE_INFINITY);
    imaging.forEach(one -> survey(one, Math.max(FEWEST_SURVEYED, SURVEYED / imaging.size())));
    double widest = IntStream.range(0, 3).mapToDouble(this::spread).max().orElseThrow();
    for (int axis = 0; axis < 3; axis++) {
      boolean stated = sequence.field(axis) > 0;
      encodes[axis] =
          stated
              ? spread(axis) * sequence.field(axis) > LEAST_SPREAD
              : spread(axis) > LEAST_SHARE * widest && longestStep > 0;
      field[axis] = stated || !encodes[axis] ? sequence.field(axis) : 1 / longestStep;
    }
  }

  /** Surveys the imaging samples of one run. */
  public static Space of(Sequence sequence) {
    return new Space(
        sequence, sequence.acquisitions().stream().filter(Acquisition::isImaging).toList());
  }

  public boolean encodes(int axis) {
    return encodes[axis];
  }

  public int dimensions() {
    return (int) IntStream.range(0, 3).filter(this::encodes).count();
  }

  /** The stated field of view, or else the one that the readouts' spacing gives, or else 0. */
  public double field(int axis) {
    return field[axis];
  }

  /** What turns a position into cycles per field of view; 0 for an axis that does not encode. */
  public double cyclesPerUnit(int axis) {
    return encodes[axis] ? field[axis] : 0;
  }

  /** The even size that holds all samples. */
  long matrix(int axis) {
    double reach = reach(axis);
    for (int other = 0; other < 3; other++) {
      if (moves(axis) && moves(other) && reach(axis) > ROUND * reach(other)) {
        reach = Math.max(reach, reach(other));
      }
    }
    return encodes[axis] ? 2 * (long) Math.ceil(reach * field[axis] - 0.25) : 1;
  }

  /** x, y and z, starting with those along which readouts move, and then the others that encode. */
  int[] axes() {
    return IntStream.range(0, 3)
        .boxed()
        .sorted(Comparator.comparingInt(axis -> moves(axis) ? 0 : encodes[axis] ? 1 : 2))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private boolean moves(int axis) {
    return encodes[axis] && travel[axis] * field[axis] > LEAST_SPREAD;
  }

  private double spread(int axis) {
    return highest[axis] - lowest[axis];
  }

  private double reach(int axis) {
    return Math.max(-lowest[axis], highest[axis]);
  }

  private void survey(Acquisition one, int most) {
    int last = one.samples() - 1;
    int steps = Math.min(last, most);
    double[] first = one.position(0);
    double[] before = first;
    for (int i = 0; i <= steps; i++) {
      double stride = (double) last / Math.max(1, steps);
      double[] k = one.position(i * stride);
      double square = 0;
      for (int axis = 0; axis < 3; axis++) {
        lowest[axis] = Math.min(lowest[axis], k[axis]);
        highest[axis] = Math.max(highest[axis], k[axis]);
        travel[axis] = Math.max(travel[axis], Math.abs(k[axis] - first[axis]));
        square += (k[axis] - before[axis]) * (k[axis] - before[axis]);
      }
      longestStep = Math.max(longestStep, i == 0 ? 0 : Math.sqrt(square) / stride);
      before = k;
    }
  }
}
