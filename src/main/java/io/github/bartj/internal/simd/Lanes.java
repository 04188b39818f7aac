package io.github.bartj.internal.simd;

import io.github.bartj.internal.kernel.LevelLoader;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The vector shape of this copy of the package, and constants for interleaved complex numbers. */
final class Lanes {
  static final VectorSpecies<Float> F =
      VectorSpecies.of(
          float.class,
          VectorShape.forBitSize(
              Math.clamp(
                  FloatVector.SPECIES_PREFERRED.vectorBitSize(),
                  128,
                  LevelLoader.levelOf(Lanes.class).vectorBits())));

  /** Floats in a vector. */
  static final int LANES = F.length();

  /** Bytes in a vector. */
  static final int BYTES = F.vectorByteSize();

  static final ByteOrder LE = ByteOrder.LITTLE_ENDIAN;

  /** Exchanges real and imaginary parts. */
  static final VectorShuffle<Float> SWAP = VectorShuffle.fromOp(F, lane -> lane ^ 1);

  static final VectorShuffle<Float> REAL_TWICE = VectorShuffle.fromOp(F, lane -> lane & ~1);
  static final VectorShuffle<Float> IMAGINARY_TWICE = VectorShuffle.fromOp(F, lane -> lane | 1);

  /** Multiplying by it conjugates. */
  static final FloatVector CONJUGATE = pairs(1, -1);

  /** Multiplying by it clears the imaginary parts. */
  static final FloatVector KEEP_REAL = pairs(1, 0);

  private Lanes() {}

  private static FloatVector pairs(float real, float imaginary) {
    float[] lanes = new float[LANES];
    for (int lane = 0; lane < LANES; lane++) {
      lanes[lane] = lane % 2 == 0 ? real : imaginary;
    }
    return FloatVector.fromArray(F, lanes, 0);
  }
}
