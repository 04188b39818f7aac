package io.github.bartj.internal.simd;

import io.github.bartj.internal.kernel.LevelLoader;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The vector shape of this copy of the package, and constants for interleaved complex numbers. */
public final class Lanes {
  public static final VectorSpecies<Float> F =
      VectorSpecies.of(
          float.class,
          VectorShape.forBitSize(
              Math.clamp(
                  FloatVector.SPECIES_PREFERRED.vectorBitSize(),
                  128,
                  LevelLoader.levelOf(Lanes.class).vectorBits())));

  /** Floats in a vector. */
  public static final int LANES = F.length();

  /** Bytes in a vector. */
  public static final int BYTES = F.vectorByteSize();

  /**
   * Bytes in one element of a <em>lane block</em>: a vector of real parts, then one of imaginary
   * parts. Each lane of a block is a line of its own, so a transform needs no shuffles.
   */
  public static final int PAIR = 2 * BYTES;

  /** Masking an address with it proves to the compiler that the bounds checks can go. */
  public static final long ADDRESS = (1L << 57) - 1;

  public static final ByteOrder LE = ByteOrder.LITTLE_ENDIAN;

  /** Exchanges real and imaginary parts. */
  public static final VectorShuffle<Float> SWAP = VectorShuffle.fromOp(F, lane -> lane ^ 1);

  public static final VectorShuffle<Float> REAL_TWICE = VectorShuffle.fromOp(F, lane -> lane & ~1);
  public static final VectorShuffle<Float> IMAGINARY_TWICE =
      VectorShuffle.fromOp(F, lane -> lane | 1);

  /** Multiplying by it conjugates. */
  public static final FloatVector CONJUGATE = tabulate(lane -> 1 - 2 * (lane % 2));

  /** Multiplying by it clears the imaginary parts. */
  public static final FloatVector KEEP_REAL = tabulate(lane -> 1 - lane % 2);

  private Lanes() {}

  public static FloatVector tabulate(IntUnaryOperator value) {
    float[] lanes = new float[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      lanes[lane] = value.applyAsInt(lane);
    }
    return FloatVector.fromArray(F, lanes, 0);
  }
}
