package io.github.bartj.internal.simd.gridding;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.simd.Runs;

/** Moves between contiguous channels and cells, in which the channels are interleaved. */
final class ChannelMoves {
  /** Channels in a cell. */
  static final int PER_CELL = BYTES / View.ELEMENT;

  private ChannelMoves() {}

  /** Copies each sample's channels to the cell at its place; absent channels become 0. */
  static void samplesToCells(
      long cells, long places, long samples, long stride, int channels, int count) {
    for (int i = 0; i < count; i++) {
      long cell = cells + (long) Raw.getInt(places + (long) i * Integer.BYTES) * BYTES;
      long sample = samples + (long) i * View.ELEMENT;
      for (int c = 0; c < PER_CELL; c++) {
        long value = c < channels ? Raw.getLong((sample + c * stride) & ADDRESS) : 0;
        Raw.setLong((cell & ADDRESS) + (long) c * View.ELEMENT, value);
      }
    }
  }

  static void cellsToSamples(
      long samples, long stride, long cells, long places, int channels, int count) {
    for (int i = 0; i < count; i++) {
      long cell = cells + (long) Raw.getInt(places + (long) i * Integer.BYTES) * BYTES;
      long sample = samples + (long) i * View.ELEMENT;
      for (int c = 0; c < PER_CELL; c++) {
        if (c < channels) {
          Raw.setLong(
              (sample + c * stride) & ADDRESS,
              Raw.getLong((cell & ADDRESS) + (long) c * View.ELEMENT));
        }
      }
    }
  }

  static void pointsToCells(long cells, long points, long stride, int channels, int count) {
    if (channels < PER_CELL) {
      Runs.clear(cells, count);
    }
    for (int c = 0; c < channels; c++) {
      Raw.copyElements(
          cells + (long) c * View.ELEMENT, BYTES, points + c * stride, View.ELEMENT, count);
    }
  }

  static void cellsToPoints(long points, long stride, long cells, int channels, int count) {
    for (int c = 0; c < channels; c++) {
      Raw.copyElements(
          points + c * stride, View.ELEMENT, cells + (long) c * View.ELEMENT, BYTES, count);
    }
  }

  /** Multiplies each cell by its own factor and a common one. */
  static void correct(long cells, float[] factors, float common) {
    for (int i = 0; i < factors.length; i++) {
      long cell = (cells + (long) i * BYTES) & ADDRESS;
      fromMemorySegment(F, ALL, cell, LE)
          .mul(broadcast(F, factors[i] * common))
          .intoMemorySegment(ALL, cell, LE);
    }
  }
}
