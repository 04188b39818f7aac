package io.github.bartj.raw.reader;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** Converts one coil's samples of a readout that are not stored as complex floats. */
final class Decoding {
  private Decoding() {}

  /** Writes them to an address, with a backward readout reversed. */
  static void copy(Path file, Readout readout, long source, long target) {
    long bytes = (long) readout.samples() * readout.numbers().bytes();
    try {
      readout.numbers().convert(file, Raw.ALL.asSlice(source, bytes).asByteBuffer(), target);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    long high = target + (readout.samples() - 1L) * View.ELEMENT;
    for (long low = target; readout.reversed() && low < high; low += View.ELEMENT) {
      long first = Raw.getLong(low);
      Raw.setLong(low, Raw.getLong(high));
      Raw.setLong(high, first);
      high -= View.ELEMENT;
    }
  }

  /** Replaces them by little-endian floats, in a buffer that has the room. */
  static void inPlace(Path file, Readout readout, ByteBuffer buffer) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment floats = arena.allocate((long) readout.samples() * View.ELEMENT, View.ELEMENT);
      readout.numbers().convert(file, buffer.flip(), floats.address());
      buffer.clear().order(ByteOrder.LITTLE_ENDIAN).put(floats.asByteBuffer());
    }
  }
}
