package io.github.bartj.cli.fast.phantom;

import io.github.bartj.internal.embedded.PhantomTable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** One shape of a phantom, in BART's coordinates: the field of view runs from −1 to 1. */
public record Ellipsoid(
    double intensity, Form form, double x, double y, double z, boolean background) {
  /** It covers the field of view, and so shows the coils alone. */
  public static final Ellipsoid EVERYWHERE = of(new double[] {1, 2, 2, 2, 0, 0, 0, 0, 1}, false);

  private static final int NUMBERS = 9;

  /**
   * Half axes, and the turn about z. Shapes of one form differ only by a phase in k-space.
   *
   * @param offset what is added to each frequency. BART adds twice the centre of a solid shape,
   *     which the true transform would not.
   */
  public record Form(double a, double b, double c, double cosine, double sine, Offset offset) {
    /** The length of a frequency in the frame in which the shape is a unit ball. */
    double radius(double u, double v, double w) {
      double along = (cosine * (u + offset.u) + sine * (v + offset.v)) * a;
      double across = (sine * (u + offset.u) - cosine * (v + offset.v)) * b;
      double up = (w + offset.w) * c;
      return Math.sqrt(along * along + across * across + up * up);
    }
  }

  public record Offset(double u, double v, double w) {}

  public static List<Ellipsoid> of(PhantomTable table, boolean solid) {
    double[] numbers = table.read();
    return IntStream.iterate(0, i -> i < numbers.length, i -> i + NUMBERS)
        .mapToObj(i -> of(Arrays.copyOfRange(numbers, i, i + NUMBERS), solid))
        .toList();
  }

  private static Ellipsoid of(double[] n, boolean solid) {
    Offset offset = solid ? new Offset(2 * n[4], 2 * n[5], 2 * n[6]) : new Offset(0, 0, 0);
    Form form = new Form(n[1], n[2], n[3], Math.cos(n[7]), Math.sin(n[7]), offset);
    return new Ellipsoid(n[0], form, n[4], n[5], n[6], n[8] != 0);
  }

  /** The order of the arithmetic decides about voxels on the rim, so it is BART's. */
  boolean contains(double read, double phase, double slice) {
    double u = x - phase;
    double v = y + read;
    double along = (form.cosine * u + form.sine * v) / form.a;
    double across = (form.sine * u - form.cosine * v) / form.b;
    double up = (z + slice) / form.c;
    return along * along + across * across + up * up <= 1;
  }

  /** Turns the centre clockwise. As in BART, the angle and the result have single precision. */
  public Ellipsoid turned(double degrees) {
    float angle = (float) (-2 * Math.PI * degrees / 360);
    float cosine = (float) Math.cos(angle);
    float sine = (float) Math.sin(angle);
    return new Ellipsoid(
        intensity,
        form,
        (float) (x * cosine - y * sine),
        (float) (x * sine + y * cosine),
        z,
        background);
  }
}
