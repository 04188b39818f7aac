package io.github.bartj.array;

/** The sixteen axes of an array, with the positions and meanings that they have in BART. */
public enum Axis {
  /** Axis 0: the readout, or x. */
  READ,
  /** Axis 1: the first phase encoding, or y. */
  PHASE1,
  /** Axis 2: the second phase encoding, or z. */
  PHASE2,
  /** Axis 3: receive coils. */
  COIL,
  /** Axis 4: sets of coil maps. */
  MAPS,
  /** Axis 5: echoes or contrasts. */
  ECHO,
  /** Axis 6: coefficients of a basis. */
  COEFFICIENT,
  /** Axis 7: coefficients of a second basis. */
  COEFFICIENT2,
  /** Axis 8: iterations. */
  ITERATION,
  /** Axis 9: chemical shift. */
  CHEMICAL_SHIFT,
  /** Axis 10: frames. */
  TIME,
  /** Axis 11: frames of a second kind. */
  TIME2,
  /** Axis 12: levels of a decomposition. */
  LEVEL,
  /** Axis 13: slices. */
  SLICE,
  /** Axis 14: averages. */
  AVERAGE,
  /** Axis 15: independent problems. */
  BATCH;

  private static final Axis[] ALL = values();

  /** Returns the axis at a position from 0 to 15. */
  public static Axis of(int index) {
    if (index < 0 || index >= ALL.length) {
      throw new IllegalArgumentException("there is no axis " + index + "; they run from 0 to 15");
    }
    return ALL[index];
  }

  /** Returns the three axes of space: {@link #READ}, {@link #PHASE1} and {@link #PHASE2}. */
  public static Axis[] spatial() {
    return new Axis[] {READ, PHASE1, PHASE2};
  }

  /** Returns the bit mask by which BART names these axes. */
  public static int mask(Axis... axes) {
    int mask = 0;
    for (Axis axis : axes) {
      mask |= 1 << axis.index();
    }
    return mask;
  }

  /** Returns the axes that a bit mask of BART names. */
  public static Axis[] fromMask(long mask) {
    if (mask >>> ALL.length != 0) {
      throw new IllegalArgumentException("the bit mask " + mask + " names an axis beyond 15");
    }
    Axis[] axes = new Axis[Long.bitCount(mask)];
    long rest = mask;
    for (int i = 0; i < axes.length; i++, rest &= rest - 1) {
      axes[i] = ALL[Long.numberOfTrailingZeros(rest)];
    }
    return axes;
  }

  /** Returns the position, from 0 to 15. */
  public int index() {
    return ordinal();
  }

  /** Returns the name and the position, as messages give them: {@code COIL (axis 3)}. */
  public String describe() {
    return name() + " (axis " + index() + ")";
  }
}
