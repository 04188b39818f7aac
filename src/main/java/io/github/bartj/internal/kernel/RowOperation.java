package io.github.bartj.internal.kernel;

/** Real arithmetic on rows of {@link #WIDTH} voxels, each step with what it does to one of them. */
public enum RowOperation {
  COMBINE((x, y, _, a, b) -> a * x + b * y),
  AFFINE((x, _, _, a, b) -> a * x + b),
  MULTIPLY((x, y, _, _, _) -> x * y),
  MULTIPLY_ADD((x, y, z, a, _) -> a * x * y + z),
  DIVIDE((x, y, _, _, _) -> x / y),
  ROOT((x, _, _, _, _) -> (float) Math.sqrt(x)),
  /** The argument is clamped, so that the result is finite and normal. */
  EXPONENTIAL((x, _, _, a, b) -> (float) Math.exp(Math.clamp(x, a, b))),
  COSINE((x, _, _, _, _) -> (float) Math.cos(x)),
  SINE((x, _, _, _, _) -> (float) Math.sin(x)),
  CLAMP((x, _, _, a, b) -> Math.clamp(x, a, b)),
  /** NaN is not positive. */
  CHOOSE((x, y, z, _, _) -> x > 0 ? y : z);

  /** A formula's few dozen rows then stay near the processor. */
  public static final int WIDTH = 256;

  /** A whole row of one operation. The output may be one of the inputs. */
  public interface Kernel {
    void apply(float[] out, float[] x, float[] y, float[] z, float a, float b);
  }

  private interface Definition {
    float of(float x, float y, float z, float a, float b);
  }

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final Definition definition;

  RowOperation(Definition definition) {
    this.definition = definition;
  }

  /** The kernel for a JVM without the vector module. */
  public Kernel byDefinition() {
    return (out, x, y, z, a, b) -> {
      for (int i = 0; i < WIDTH; i++) {
        out[i] = definition.of(x[i], y[i], z[i], a, b);
      }
    };
  }
}
