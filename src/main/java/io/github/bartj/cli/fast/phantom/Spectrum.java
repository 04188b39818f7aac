package io.github.bartj.cli.fast.phantom;

import io.github.bartj.cli.fast.phantom.Ellipsoid.Form;
import io.github.bartj.internal.memory.Raw;
import java.util.Arrays;
import java.util.List;

/**
 * The k-space of a sum of shapes in each coil. A shape's transform is a real profile times a phase.
 * All coils share both, shapes of one form share the profile, and a shift only turns the phase by a
 * constant.
 */
final class Spectrum {
  private final List<Ellipsoid> shapes;
  private final Coils coils;
  private final Curve profile;
  private final boolean solid;
  private final Form[] forms;
  private final int[] formOf;

  /** By shape and term: its size times the phase of the shift. */
  private final double[][] cosines;

  private final double[][] sines;

  private final double[][] profiles;
  private final double[] real;
  private final double[] imaginary;

  Spectrum(List<Ellipsoid> shapes, Coils coils, Curve profile, boolean solid) {
    this.shapes = shapes;
    this.coils = coils;
    this.profile = profile;
    this.solid = solid;
    List<Form> distinct = shapes.stream().map(Ellipsoid::form).distinct().toList();
    forms = distinct.toArray(Form[]::new);
    formOf = shapes.stream().mapToInt(shape -> distinct.indexOf(shape.form())).toArray();
    int terms = coils.shifts().length;
    cosines = new double[shapes.size()][terms];
    sines = new double[shapes.size()][terms];
    profiles = new double[forms.length][terms];
    real = new double[terms];
    imaginary = new double[terms];
    // These are BART's scales, which make no unitary transform.
    double unit = solid ? Math.sqrt(8 / Math.PI) / 3 : Math.sqrt(2 / Math.PI);
    for (int s = 0; s < shapes.size(); s++) {
      Ellipsoid shape = shapes.get(s);
      double size =
          unit * shape.intensity() * shape.form().a() * shape.form().b() * shape.form().c();
      for (int term = 0; term < terms; term++) {
        double[] shift = coils.shifts()[term];
        double turns = turns(shape, shift[0], shift[1], shift[2]);
        cosines[s][term] = size * Curve.cosineOfTurns(turns);
        sines[s][term] = size * Curve.sineOfTurns(turns);
      }
    }
  }

  /** Writes each coil's sample at a frequency in cycles per field of view. */
  void sample(double kx, double ky, double kz, long out, long coilStride) {
    for (int form = 0; form < forms.length; form++) {
      tabulate(profiles[form], forms[form], kx, ky, kz);
    }
    Arrays.fill(real, 0);
    Arrays.fill(imaginary, 0);
    for (int s = 0; s < formOf.length; s++) {
      add(s, turns(shapes.get(s), kx, ky, kz));
    }
    for (int coil = 0; coil < coils.count(); coil++) {
      weigh(out + coil * coilStride, coils.real()[coil], coils.imaginary()[coil]);
    }
  }

  /** BART's shapes lie a quarter turn from its images. */
  private static double turns(Ellipsoid shape, double kx, double ky, double kz) {
    return (-ky * shape.x() + kx * shape.y() + kz * shape.z()) / 2;
  }

  private void tabulate(double[] values, Form form, double kx, double ky, double kz) {
    double[][] shifts = coils.shifts();
    for (int term = 0; term < values.length; term++) {
      double[] shift = shifts[term];
      values[term] =
          profile.at(
              Math.PI * form.radius(-ky - shift[1], kx + shift[0], solid ? kz + shift[2] : 0));
    }
  }

  private void add(int shape, double turns) {
    double cosine = Curve.cosineOfTurns(turns);
    double sine = Curve.sineOfTurns(turns);
    double[] values = profiles[formOf[shape]];
    double[] c = cosines[shape];
    double[] s = sines[shape];
    for (int term = 0; term < values.length; term++) {
      real[term] += values[term] * (cosine * c[term] - sine * s[term]);
      imaginary[term] += values[term] * (cosine * s[term] + sine * c[term]);
    }
  }

  private void weigh(long out, double[] a, double[] b) {
    double x = 0;
    double y = 0;
    for (int term = 0; term < a.length; term++) {
      x += a[term] * real[term] - b[term] * imaginary[term];
      y += a[term] * imaginary[term] + b[term] * real[term];
    }
    Raw.setComplex(out, (float) x, (float) y);
  }
}
