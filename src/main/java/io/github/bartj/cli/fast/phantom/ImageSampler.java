package io.github.bartj.cli.fast.phantom;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Samples shapes as coil images. Along a line, a coil has only a few distinct frequencies. */
public final class ImageSampler {
  private final Coils coils;
  private final int size;
  private final double[] frequencies;

  /** Which of the frequencies each term has. */
  private final int[] frequencyOf;

  /** By frequency and position. */
  private final double[][] cosines;

  private final double[][] sines;

  /** For images with this many voxels along the first axis. */
  public ImageSampler(Coils coils, int size) {
    this.coils = coils;
    this.size = size;
    frequencies =
        Stream.of(coils.shifts()).mapToDouble(shift -> shift[0]).distinct().sorted().toArray();
    frequencyOf =
        Stream.of(coils.shifts())
            .mapToInt(shift -> Arrays.binarySearch(frequencies, shift[0]))
            .toArray();
    cosines = new double[frequencies.length][size];
    sines = new double[frequencies.length][size];
    for (int f = 0; f < frequencies.length; f++) {
      for (int x = 0; x < size; x++) {
        double turns = -frequencies[f] * position(x, size) / 2;
        cosines[f][x] = Curve.cosineOfTurns(turns);
        sines[f][x] = Curve.sineOfTurns(turns);
      }
    }
  }

  /** Fills the axes of space and the coils. */
  public void sample(List<Ellipsoid> shapes, ComplexArray frame) {
    View out = View.of(frame);
    Pool.run(
        Math.toIntExact(out.size(1) * out.size(2)),
        Pool.workersFor(frame.shape().elements()),
        (line, _) -> {
          Cancellation.check("the phantom");
          double y = position(line % out.size(1), out.size(1));
          double z = position(line / out.size(1), out.size(2));
          double[] object = new double[size];
          for (Ellipsoid shape : shapes) {
            draw(object, shape, y, z);
          }
          long start = out.address() + (long) line * size * View.ELEMENT;
          for (int coil = 0; coil < coils.count(); coil++) {
            weigh(start + coil * out.stride(Axis.COIL.index()), object, coil, y, z);
          }
        });
  }

  private static double position(long index, long size) {
    long centre = size / 2;
    return (double) (index - centre) / (0.5 * (double) size);
  }

  private void draw(double[] object, Ellipsoid shape, double y, double z) {
    for (int x = 0; x < size; x++) {
      object[x] += shape.contains(position(x, size), y, z) ? shape.intensity() : 0;
    }
  }

  private void weigh(long out, double[] object, int coil, double y, double z) {
    double[] a = new double[frequencies.length];
    double[] b = new double[frequencies.length];
    for (int term = 0; term < frequencyOf.length; term++) {
      double turns = -(coils.shifts()[term][1] * y + coils.shifts()[term][2] * z) / 2;
      double cosine = Curve.cosineOfTurns(turns);
      double sine = Curve.sineOfTurns(turns);
      a[frequencyOf[term]] +=
          coils.real()[coil][term] * cosine - coils.imaginary()[coil][term] * sine;
      b[frequencyOf[term]] +=
          coils.real()[coil][term] * sine + coils.imaginary()[coil][term] * cosine;
    }
    for (int x = 0; x < size; x++) {
      double real = 0;
      double imaginary = 0;
      for (int f = 0; f < a.length && object[x] != 0; f++) {
        real += a[f] * cosines[f][x] - b[f] * sines[f][x];
        imaginary += a[f] * sines[f][x] + b[f] * cosines[f][x];
      }
      // Rounded apart, a coil image is exactly the product of the object's image and the coil's.
      float value = (float) object[x];
      Raw.setComplex(
          out + (long) x * View.ELEMENT, value * (float) real, value * (float) imaginary);
    }
  }
}
