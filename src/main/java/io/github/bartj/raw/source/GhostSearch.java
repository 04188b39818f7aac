package io.github.bartj.raw.source;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;

/** Finds an echo-planar scan's ghost without phase-correction lines: it adds to the image's sum. */
public final class GhostSearch {
  /** Half a turn is searched, since the other half only swaps the image and its ghost. */
  private static final int PHASES = 64;

  /** The steepest slope, in half turns; two of them move the echoes one sample apart. */
  private static final int STEEPEST = 12;

  private static final double LEAST_GAIN = 0.005;

  private GhostSearch() {}

  /** Takes image lines with their directions. The phase is 0 unless another is plainly better. */
  public static GhostPhase find(ComplexArray lines, ComplexArray directions) {
    double[][] sums = sums(lines, directions);
    double least = (1 - LEAST_GAIN) * total(sums, 0, 0);
    GhostPhase best = new GhostPhase(0, 0);
    for (int slope = -STEEPEST * PHASES; slope <= STEEPEST * PHASES && least > 0; slope += 2) {
      for (int offset = -PHASES / 2; offset < PHASES / 2; offset++) {
        double sum = total(sums, offset, slope);
        if (sum < least) {
          least = sum;
          best = new GhostPhase(Math.PI * offset / PHASES, Math.PI * slope / PHASES);
        }
      }
    }
    return best;
  }

  private static double total(double[][] sums, int offset, int slope) {
    int size = sums.length;
    int centre = size / 2;
    double total = 0;
    for (int x = 0; x < size; x++) {
      total += sums[x][(offset + Math.round((float) slope * (x - centre) / size)) & (PHASES - 1)];
    }
    return total;
  }

  /** For each position along the readout and each phase, the sum of the image's magnitudes. */
  private static double[][] sums(ComplexArray lines, ComplexArray directions) {
    Shape plane = lines.shape().only(Axis.READ, Axis.PHASE1);
    try (ComplexArray forward = images(lines, directions, 1);
        ComplexArray backward = images(lines, directions, -1);
        ComplexArray lead = ComplexArray.allocate(plane);
        ComplexArray first = ArrayMath.rss(forward, lines.shape().without(plane.axes()).axes());
        ComplexArray second = ArrayMath.rss(backward, lines.shape().without(plane.axes()).axes())) {
      int size = (int) plane.size(Axis.READ);
      double[][] sums = new double[size][PHASES];
      if (!(ArrayMath.norm(ArrayMath.multiplyConjugate(lead, forward, backward)) > 0)) {
        return sums;
      }
      float[] cross = lead.toFloatArray();
      float[] one = first.magnitudes();
      float[] other = second.magnitudes();
      for (int phase = 0; phase < PHASES; phase++) {
        double cosine = 2 * Math.cos(Math.PI * phase / PHASES);
        double sine = 2 * Math.sin(Math.PI * phase / PHASES);
        for (int i = 0; i < one.length; i++) {
          double power =
              one[i] * one[i]
                  + other[i] * other[i]
                  + cosine * cross[2 * i]
                  + sine * cross[2 * i + 1];
          sums[i % size][phase] += Math.sqrt(Math.max(0, power));
        }
      }
      return sums;
    }
  }

  /** The images of one direction's lines, scaled so that their powers stay in range. */
  private static ComplexArray images(ComplexArray lines, ComplexArray directions, int direction) {
    double norm = ArrayMath.norm(lines);
    try (ComplexArray chosen = ArrayMath.scale(directions, norm > 0 ? direction / norm : 0);
        ComplexArray own = ArrayMath.multiply(lines, ArrayMath.positive(chosen, chosen));
        Fft fft = Fft.of(own.shape(), Axis.READ, Axis.PHASE1).inverse().centred().unitary()) {
      return fft.execute(own, own).share();
    }
  }
}
