package io.github.bartj.mri;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The positions of one {@link SamplingPattern}, first axis fastest. It starts with its centre. */
final class PatternPlane {
  /** The discs shrink by this factor whenever no more of them fit. */
  private static final double SHRINKAGE = 0.95;

  final boolean[] taken;

  private final int width;
  private final int height;

  /** The distance between samples that the density asks for, relative to that at the centre. */
  private final double[] spacing;

  private int count;

  PatternPlane(int width, int height, int centre, double falloff) {
    this.width = width;
    this.height = height;
    taken = new boolean[width * height];
    spacing = new double[taken.length];
    for (int i = 0; i < taken.length; i++) {
      double distance = 1 + falloff * Math.hypot(2.0 * first(i) / width, 2.0 * second(i) / height);
      spacing[i] = height > 1 ? distance : distance * distance;
      if (isCentral(first(i), centre) && isCentral(second(i), centre)) {
        take(i);
      }
    }
  }

  /** Counted from the centre of k-space. */
  int first(int position) {
    return position % width - width / 2;
  }

  int second(int position) {
    return position / width - height / 2;
  }

  /** The earliest of exponential waiting times are a weighted draw without replacement. */
  void draw(int total, SplittableRandom random) {
    for (int i : freeBy(i -> random.nextExponential() * area(i))) {
      if (count < total) {
        take(i);
      }
    }
  }

  void throwDarts(int total, SplittableRandom random) {
    int[] order = freeBy(_ -> random.nextDouble());
    double room = IntStream.range(0, taken.length).mapToDouble(i -> 1 / area(i)).sum() / total;
    for (double radius = 1.2 * (height > 1 ? Math.sqrt(room) : room);
        count < total;
        radius *= SHRINKAGE) {
      for (int i : order) {
        if (count < total && !taken[i] && isClear(i, radius * spacing[i])) {
          take(i);
        }
      }
    }
  }

  private double area(int position) {
    return height > 1 ? spacing[position] * spacing[position] : spacing[position];
  }

  /** Sorts by keys that are not negative, and so sort as their bits do. */
  private int[] freeBy(IntToDoubleFunction key) {
    long[] keyed =
        IntStream.range(0, taken.length)
            .filter(i -> !taken[i])
            .mapToLong(i -> (long) Float.floatToIntBits((float) key.applyAsDouble(i)) << 32 | i)
            .toArray();
    Arrays.sort(keyed);
    return Arrays.stream(keyed).mapToInt(entry -> (int) entry).toArray();
  }

  private boolean isClear(int position, double radius) {
    int x = position % width;
    int y = position / width;
    int reach = (int) Math.min(radius, taken.length);
    for (int v = Math.max(0, y - reach); v <= Math.min(height - 1, y + reach); v++) {
      for (int u = Math.max(0, x - reach); u <= Math.min(width - 1, x + reach); u++) {
        if (taken[v * width + u] && Math.pow(u - x, 2) + Math.pow(v - y, 2) < radius * radius) {
          return false;
        }
      }
    }
    return true;
  }

  private void take(int position) {
    taken[position] = true;
    count++;
  }

  private static boolean isCentral(int offset, int size) {
    return offset >= -(size / 2) && offset < size - size / 2;
  }
}
