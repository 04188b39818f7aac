package io.github.bartj.internal.simd.coils;

import static io.github.bartj.internal.kernel.CoilConvolutions.COIL_AXIS;

import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;

/** Coil maps cut into strips, in the order in which a convolution reads them. */
final class PackedMaps {
  final int coils;

  private final Strips strips;
  private final int[] parts;
  private final long address;

  PackedMaps(Strips strips, View maps, Workspace owner) {
    this.strips = strips;
    coils = Math.toIntExact(maps.size(COIL_AXIS));
    parts = strips.parts(maps);
    long[] sources = strips.partAddresses(maps);
    long[] strides = maps.strides();
    address = owner.allocate(offset(sources.length, 0, 0, 0));
    Pool.run(
        sources.length * coils * strips.lines,
        Pool.workersFor(maps.elements()),
        (task, _) -> {
          int line = task % strips.lines;
          int coil = task / strips.lines % coils;
          int part = task / strips.lines / coils;
          long source = sources[part] + coil * strides[COIL_AXIS];
          for (int set = 0; set < strips.sets; set++) {
            for (int strip = 0; strip < strips.count; strip++) {
              long block = address + offset(part, strip, coil, line) + set * strips.lineBytes;
              strips.pack(block, source, strides, strip, line, set);
            }
          }
        });
  }

  /** The address of one line's maps, set after set. */
  long line(int problem, int strip, int coil, int line) {
    return address + offset(parts[problem], strip, coil, line);
  }

  /** block = the sum over sets of map × image; the image's sets follow each other too. */
  void expand(long block, long maps, long image) {
    for (int set = 0; set < strips.sets; set++) {
      long at = set * strips.lineBytes;
      LaneProducts.expand(block, maps + at, image + at, strips.length, set > 0);
    }
  }

  /** Adds the adjoint of {@link #expand}, from a mirrored block in a transform's order. */
  void reduce(long image, long maps, long block, int[] positions) {
    for (int set = 0; set < strips.sets; set++) {
      long at = set * strips.lineBytes;
      LaneProducts.reduce(image + at, maps + at, block, positions, strips.length);
    }
  }

  private long offset(long part, int strip, int coil, int line) {
    long lines = ((part * strips.count + strip) * coils + coil) * strips.lines + line;
    return lines * strips.sets * strips.lineBytes;
  }
}
