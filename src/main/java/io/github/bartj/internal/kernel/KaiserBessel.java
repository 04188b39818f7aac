package io.github.bartj.internal.kernel;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The gridding kernel, with the shape parameter of Beatty, Nishimura and Pauly. */
public final class KaiserBessel {
  public static final int WIDEST = 16;

  /** A single-precision transform's relative error, before the kernel's roll-off amplifies it. */
  private static final double ROUNDING = 1.2e-7;

  private static final int FREQUENCIES = 24;
  private static final int ALIASES = 12;
  private static final int MOST_CACHED = 256;
  private static final Map<Key, KaiserBessel> CACHE = new ConcurrentHashMap<>();

  private record Key(int width, double oversampling) {}

  private final int width;
  private final double beta;
  private final double peak;
  private final double aliasing;
  private final double amplification;
  private final float[][] polynomials;

  private KaiserBessel(Key key) {
    width = key.width;
    double reach = width * (1 - 0.5 / key.oversampling);
    beta = Math.PI * Math.sqrt(reach * reach - 0.8);
    peak = besselI0(beta);
    double aliased = 0;
    double power = 0;
    double inversePower = 0;
    for (int i = 0; i < FREQUENCIES; i++) {
      double frequency = (i + 0.5) / FREQUENCIES * 0.5 / key.oversampling;
      double wanted = Math.pow(transform(frequency), 2);
      for (int k = 1; k <= ALIASES; k++) {
        aliased +=
            (Math.pow(transform(k + frequency), 2) + Math.pow(transform(k - frequency), 2))
                / wanted;
      }
      power += wanted;
      inversePower += 1 / wanted;
    }
    aliasing = Math.sqrt(aliased / FREQUENCIES);
    amplification = Math.sqrt(power * inversePower) / FREQUENCIES;
    polynomials = new float[width][];
    for (int tap = 0; tap < width; tap++) {
      polynomials[tap] = fit(tap);
    }
  }

  public static KaiserBessel of(int width, double oversampling) {
    if (CACHE.size() > MOST_CACHED) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(new Key(width, oversampling), KaiserBessel::new);
  }

  /** The narrowest kernel that meets a tolerance, or else the one that comes nearest. */
  public static KaiserBessel meeting(double tolerance, double oversampling, int dimensions) {
    KaiserBessel best = of(2, oversampling);
    while (best.width < WIDEST && best.error(dimensions) > tolerance) {
      KaiserBessel wider = of(best.width + 1, oversampling);
      if (wider.error(dimensions) >= best.error(dimensions)) {
        break;
      }
      best = wider;
    }
    return best;
  }

  public int width() {
    return width;
  }

  /** The expected relative error on white noise: aliasing, and amplified rounding. */
  public double error(int dimensions) {
    return Math.hypot(
        aliasing * Math.sqrt(dimensions), ROUNDING * Math.pow(amplification, dimensions));
  }

  /** The Fourier transform, at a frequency in cycles per cell. */
  public double transform(double frequency) {
    double square = beta * beta - Math.pow(Math.PI * width * frequency, 2);
    double root = Math.sqrt(Math.abs(square));
    return width / peak * (root == 0 ? 1 : (square > 0 ? Math.sinh(root) : Math.sin(root)) / root);
  }

  /** The number of coefficients of each tap's polynomial. */
  public int terms() {
    return Math.min(width + 3, 11);
  }

  /** A coefficient of the kernel at tap - width / 2 + (t + 1) / 2, as a polynomial in t. */
  public float coefficient(int tap, int power) {
    return polynomials[tap][power];
  }

  /** Interpolates at Chebyshev nodes, and expands the series into powers. */
  private float[] fit(int tap) {
    int terms = terms();
    double[] values = new double[terms];
    for (int node = 0; node < terms; node++) {
      double x = (2 * tap - width + Math.cos(Math.PI * (node + 0.5) / terms) + 1) / width;
      values[node] = besselI0(beta * Math.sqrt(1 - x * x)) / peak;
    }
    double[][] chebyshev = new double[terms][terms];
    double[] powers = new double[terms];
    for (int order = 0; order < terms; order++) {
      double weight = 0;
      for (int node = 0; node < terms; node++) {
        weight += values[node] * Math.cos(Math.PI * order * (node + 0.5) / terms);
      }
      for (int power = 0; power <= order; power++) {
        chebyshev[order][power] =
            order < 2
                ? (power == order ? 1 : 0)
                : (power > 0 ? 2 * chebyshev[order - 1][power - 1] : 0)
                    - chebyshev[order - 2][power];
        powers[power] += weight * (order == 0 ? 1 : 2) / terms * chebyshev[order][power];
      }
    }
    float[] rounded = new float[terms];
    for (int power = 0; power < terms; power++) {
      rounded[power] = (float) powers[power];
    }
    return rounded;
  }

  private static double besselI0(double x) {
    double sum = 1;
    double term = 1;
    for (int k = 1; term > sum * 1e-17; k++) {
      term *= x * x / (4.0 * k * k);
      sum += term;
    }
    return sum;
  }
}
