package io.github.bartj.mri;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The logarithm of a coarse image's shading, as a sum of slow cosines. It is fitted to the
 * differences between near and far cells by reweighted least squares, so that pairs of unlike
 * tissues lose their say.
 */
final class SmoothField {
  private static final int ORDER_IN_A_PLANE = 10;
  private static final int ORDER_IN_A_VOLUME = 6;
  private static final int ROUNDS = 8;

  /** The cosines span this much beyond each border, where they are flat and shading is not. */
  private static final double MARGIN = 0.15;

  /** Cells below this share of the object's usual brightness are background. */
  private static final double BACKGROUND = 0.2;

  /** Against the squared texture of the image, so that the field does not follow anatomy. */
  private static final double STIFFNESS = 1000;

  /** Keeps the equations within single precision where the image has no texture. */
  private static final double RIDGE = 1e-5;

  /** It halves with each round. Until the field is near, a steep slope of it is no edge. */
  private static final double FIRST_LEAST_TEXTURE = 0.03;

  /** A pair whose miss is this many textures has a quarter of its say. */
  private static final double OUTLIER = 4;

  private record Slope(int from, int to, double rise, boolean adjacent) {}

  private final int[] cells;
  private final List<int[]> terms = new ArrayList<>();
  private final int order;
  private double[] weights;
  private double least;
  private double most;
  private double level;

  SmoothField(int[] cells, double[] means) {
    this.cells = cells.clone();
    order = Arrays.stream(cells).allMatch(n -> n > 1) ? ORDER_IN_A_VOLUME : ORDER_IN_A_PLANE;
    for (int k = 0; k <= order && 2 * k < cells[2]; k++) {
      for (int j = 0; j + k <= order && 2 * j < cells[1]; j++) {
        for (int i = j + k == 0 ? 1 : 0; i + j + k <= order && 2 * i < cells[0]; i++) {
          terms.add(new int[] {i, j, k});
        }
      }
    }
    weights = new double[terms.size()];
    double usual = Arrays.stream(means).map(x -> x * x).sum() / Arrays.stream(means).sum();
    double[][] basis = new double[means.length][];
    Arrays.setAll(basis, cell -> means[cell] > BACKGROUND * usual ? basis(cell) : new double[0]);
    List<Slope> slopes = slopes(means, basis);
    if (slopes.stream().filter(Slope::adjacent).count() <= 4L * terms.size()) {
      return;
    }
    for (int round = 0; round < ROUNDS; round++) {
      weights = refit(slopes, basis, Math.scalb(FIRST_LEAST_TEXTURE, -round));
    }
    var inside =
        Arrays.stream(basis).filter(at -> at.length > 0).mapToDouble(this::at).summaryStatistics();
    least = inside.getMin();
    most = inside.getMax();
    level = inside.getAverage();
  }

  /** The ratio of the brightest place in the object to the darkest. */
  double range() {
    return Math.exp(most - least);
  }

  /** What undoes the shading in one plane. Outside the object it stays within its range inside. */
  double[] gains(Shape space, long z) {
    int width = (int) space.size(0);
    double[][] across = new double[width][];
    Arrays.setAll(across, x -> cosines(x, width));
    double[] deep = cosines(z, space.size(2));
    double[] gains = new double[Math.toIntExact(width * space.size(1))];
    for (int y = 0; y < space.size(1); y++) {
      double[] down = cosines(y, space.size(1));
      double[] row = new double[order + 1];
      for (int n = 0; n < weights.length; n++) {
        int[] term = terms.get(n);
        row[term[0]] += weights[n] * down[term[1]] * deep[term[2]];
      }
      for (int x = 0; x < width; x++) {
        gains[y * width + x] = Math.exp(level - Math.clamp(dot(row, across[x]), least, most));
      }
    }
    return gains;
  }

  private List<Slope> slopes(double[] means, double[][] basis) {
    List<Slope> slopes = new ArrayList<>();
    for (int axis = 0, stride = 1; axis < 3; stride *= cells[axis++]) {
      for (int gap : IntStream.of(1, cells[axis] / 16, cells[axis] / 4).distinct().toArray()) {
        for (int from = 0; gap > 0 && from < means.length; from++) {
          int to = from + gap * stride;
          boolean within = from / stride % cells[axis] + gap < cells[axis];
          if (within && basis[from].length > 0 && basis[to].length > 0) {
            slopes.add(new Slope(from, to, Math.log(means[to] / means[from]), gap == 1));
          }
        }
      }
    }
    return slopes;
  }

  private double[] refit(List<Slope> slopes, double[][] basis, double leastTexture) {
    int count = terms.size();
    double[] misses =
        slopes.stream()
            .mapToDouble(s -> Math.abs(s.rise() - at(basis[s.to()]) + at(basis[s.from()])))
            .toArray();
    double[] near =
        IntStream.range(0, misses.length)
            .filter(n -> slopes.get(n).adjacent())
            .mapToDouble(n -> misses[n])
            .sorted()
            .toArray();
    double texture = Math.max(leastTexture, near[near.length / 2]);
    double[] gram = new double[count * count];
    double[] side = new double[count];
    double[] row = new double[count];
    for (int n = 0; n < misses.length; n++) {
      Slope slope = slopes.get(n);
      double say = Math.pow(1 + Math.pow(misses[n] / (OUTLIER * texture), 2), -2);
      Arrays.setAll(row, i -> basis[slope.to()][i] - basis[slope.from()][i]);
      for (int j = 0; j < count; j++) {
        double factor = say * row[j];
        side[j] += factor * slope.rise();
        for (int i = j; i < count; i++) {
          gram[j * count + i] += factor * row[i];
        }
      }
    }
    return solve(gram, side, STIFFNESS * texture * texture);
  }

  /** A penalty on bending settles the field between objects. Takes the lower triangle. */
  private double[] solve(double[] gram, double[] side, double stiffness) {
    int count = side.length;
    double diagonal = 0;
    for (int n = 0; n < count; n++) {
      diagonal += gram[n * count + n] / count;
    }
    for (int n = 0; n < count; n++) {
      double squared = Arrays.stream(terms.get(n)).map(k -> k * k).sum();
      gram[n * count + n] += RIDGE * diagonal + stiffness * squared * squared;
    }
    try (ComplexArray matrix = ComplexArray.ofReal(Shape.of(count, count), gram);
        ComplexArray vector = ComplexArray.ofReal(Shape.of(count), side)) {
      long factor = View.of(matrix).address();
      LinearAlgebra.THREADED.cholesky(count, factor);
      for (Form form : List.of(Form.PLAIN, Form.ADJOINT)) {
        LinearAlgebra.THREADED.solveLower(form, count, 1, factor, View.of(vector).address());
      }
      float[] parts = vector.toFloatArray();
      double[] solution = new double[count];
      Arrays.setAll(solution, n -> parts[2 * n]);
      return solution;
    }
  }

  private double[] basis(int cell) {
    double[] x = cosines(cell % cells[0], cells[0]);
    double[] y = cosines(cell / cells[0] % cells[1], cells[1]);
    double[] z = cosines(cell / cells[0] / cells[1], cells[2]);
    return terms.stream().mapToDouble(term -> x[term[0]] * y[term[1]] * z[term[2]]).toArray();
  }

  private double[] cosines(long index, long size) {
    double position = (MARGIN + ((double) index + 0.5) / (double) size) / (1 + 2 * MARGIN);
    double[] cosines = new double[order + 1];
    Arrays.setAll(cosines, k -> Math.cos(Math.PI * k * position));
    return cosines;
  }

  private double at(double[] basis) {
    return dot(weights, basis);
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
