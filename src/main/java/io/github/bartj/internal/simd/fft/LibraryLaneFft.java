package io.github.bartj.internal.simd.fft;

import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.LANES;
import static io.github.bartj.internal.simd.Lanes.PAIR;

import io.github.bartj.internal.backend.LibraryFft;
import io.github.bartj.internal.backend.LibraryFft.Dimension;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.simd.LaneMoves;
import java.util.List;

/** A lane transform on the FFT library, which takes the lanes interleaved. */
final class LibraryLaneFft implements LaneFft {
  private final int[] positions;
  private final LibraryFft plan;

  LibraryLaneFft(int size, Workspace owner) {
    positions = LaneMoves.inOrder(size);
    Dimension lanes = new Dimension(LANES, View.ELEMENT);
    plan = owner.own(LibraryFft.of(List.of(new Dimension(size, PAIR)), List.of(lanes), 1));
  }

  @Override
  public int[] positions() {
    return positions;
  }

  @Override
  public long spareBytes() {
    return 0;
  }

  @Override
  public void transform(long block, long spare) {
    LaneMoves.merge(block, BYTES, PAIR, block, positions, positions.length);
    plan.executeAlone(block, block);
    LaneMoves.split(block, block, BYTES, PAIR, positions.length);
  }
}
