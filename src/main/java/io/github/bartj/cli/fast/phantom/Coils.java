package io.github.bartj.cli.fast.phantom;

import io.github.bartj.internal.embedded.PhantomTable;

/**
 * Sensitivities as a few Fourier terms, so that a coil's k-space is a weighted sum of shifted
 * copies of the object's.
 *
 * @param shifts for each term, its three components in cycles per field of view
 * @param real the weights by coil and term
 */
public record Coils(double[][] shifts, double[][] real, double[][] imaginary) {
  public static final Coils UNIFORM =
      new Coils(new double[1][3], new double[][] {{1}}, new double[1][1]);

  private static final int SIDE = 5;

  /** The first coils of a table. For a flat object, terms that differ only along z are one. */
  public static Coils of(PhantomTable table, int count, boolean solid) {
    double[] numbers = table.read();
    int stored = table == PhantomTable.SOLID_COILS ? SIDE : 1;
    int depth = solid ? stored : 1;
    int terms = SIDE * SIDE * depth;
    Coils coils =
        new Coils(new double[terms][], new double[count][terms], new double[count][terms]);
    for (int term = 0; term < terms; term++) {
      coils.shifts[term] =
          new double[] {
            shift(term / depth / SIDE, SIDE),
            shift(term / depth % SIDE, SIDE),
            shift(term % depth, depth)
          };
    }
    for (int i = 0; i < count * SIDE * SIDE * stored; i++) {
      int place = i / (stored / depth);
      coils.real[place / terms][place % terms] += numbers[2 * i];
      coils.imaginary[place / terms][place % terms] += numbers[2 * i + 1];
    }
    return coils;
  }

  public int count() {
    return real.length;
  }

  private static double shift(int index, int count) {
    return (index - (count - 1) / 2.0) / 2;
  }
}
