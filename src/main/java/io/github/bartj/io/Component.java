package io.github.bartj.io;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Holds;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** What a file gets of each element, in single precision and with axis 0 fastest. */
enum Component {
  REAL,
  IMAGINARY,
  BOTH,
  MAGNITUDE;

  /** Elements per system call. A ByteBuffer cannot span 2 GiB. */
  private static final int CHUNK = 1 << 17;

  private interface Visitor {
    /** Returns whether to go on. */
    boolean visit(ByteBuffer elements) throws IOException;
  }

  static boolean isReal(ComplexArray array) throws IOException {
    return visit(
        array,
        elements -> {
          for (int at = Float.BYTES; at < elements.limit(); at += View.ELEMENT) {
            if (elements.getFloat(at) != 0) {
              return false;
            }
          }
          return true;
        });
  }

  /** What a format that holds real or complex numbers gets of an array. */
  static Component toWrite(ComplexArray array, boolean magnitudes) throws IOException {
    return magnitudes ? MAGNITUDE : isReal(array) ? REAL : BOTH;
  }

  /** This one part of each of some interleaved elements. */
  float[] of(float[] elements) {
    float[] parts = new float[elements.length / 2];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = of(elements[2 * i], elements[2 * i + 1]);
    }
    return parts;
  }

  private float of(double real, double imaginary) {
    return (float)
        (this == MAGNITUDE
            ? Math.sqrt(real * real + imaginary * imaginary)
            : this == REAL ? real : imaginary);
  }

  void write(WritableByteChannel output, ComplexArray array) throws IOException {
    ByteBuffer parts =
        ByteBuffer.allocate(this == BOTH ? 0 : CHUNK * Float.BYTES).order(LITTLE_ENDIAN);
    visit(
        array,
        elements -> {
          ByteBuffer bytes = this == BOTH ? elements : extract(elements, parts.clear());
          while (bytes.hasRemaining()) {
            output.write(bytes);
          }
          return true;
        });
  }

  private ByteBuffer extract(ByteBuffer elements, ByteBuffer parts) {
    for (int at = 0; at < elements.limit(); at += View.ELEMENT) {
      parts.putFloat(of(elements.getFloat(at), elements.getFloat(at + Float.BYTES)));
    }
    return parts.flip();
  }

  /** A strided array is packed in pieces if a copy of the whole would crowd the memory. */
  private static boolean visit(ComplexArray array, Visitor visitor) throws IOException {
    if (!array.isContiguous() && array.nbytes() > Math.max(CHUNK, Limit.room(Ledger.HOST) / 2)) {
      Axis last = Axis.of(array.shape().rank() - 1);
      long half = array.size(last) / 2;
      return visit(array.range(last, 0, half), visitor)
          && visit(array.range(last, half, array.size(last)), visitor);
    }
    // The hold keeps the memory without a shared arena, whose closing would stop every thread.
    try (ComplexArray packed = array.contiguous();
        Holds holds = new Holds(1)) {
      holds.add(View.of(packed));
      long step = (long) CHUNK * View.ELEMENT;
      for (long start = 0; start < packed.nbytes(); start += step) {
        MemorySegment chunk =
            Raw.ALL.asSlice(
                View.of(packed).address() + start, Math.min(step, packed.nbytes() - start));
        ByteBuffer elements =
            MappedFile.isRationed(packed)
                ? ByteBuffer.wrap(chunk.toArray(JAVA_BYTE))
                : chunk.asByteBuffer();
        if (!visitor.visit(elements.order(LITTLE_ENDIAN))) {
          return false;
        }
        MappedFile.forget(packed);
      }
      return true;
    }
  }
}
