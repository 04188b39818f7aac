package io.github.bartj.internal.files;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.util.Locale;

/** How a file spells its elements. They become complex64 in memory that the caller holds. */
public record Numbers(ElementType type, ByteOrder order, Role role) {
  /** Deflate cannot pack more bytes than this into one, which bounds what a header may claim. */
  public static final long MOST_COMPRESSION = 1032;

  /** Elements per system call. */
  private static final int CHUNK = 1 << 16;

  /** What the numbers of a real type are to the elements. */
  public enum Role {
    WHOLE,
    PAIRS,
    /** The real parts are in place already. */
    IMAGINARY_PARTS
  }

  public static Numbers of(ElementType type, ByteOrder order) {
    return new Numbers(type, order, Role.WHOLE);
  }

  public int bytes() {
    return role == Role.PAIRS ? 2 * type.bytes() : type.bytes();
  }

  public boolean isNative() {
    boolean pairs = role == Role.PAIRS && type == ElementType.FLOAT32;
    return order == ByteOrder.LITTLE_ENDIAN && (pairs || type == ElementType.COMPLEX64);
  }

  public String describe() {
    return (role == Role.PAIRS ? "complex " : "") + type.name().toLowerCase(Locale.ROOT);
  }

  /** Converts all that remains of the source. */
  public void convert(Path file, ByteBuffer source, long target) throws IOException {
    if (isNative()) {
      Raw.ALL.asSlice(target, source.remaining()).asByteBuffer().put(source);
      return;
    }
    source.order(order);
    boolean complex = role == Role.PAIRS || type.isComplex();
    for (long at = target; source.hasRemaining(); at += View.ELEMENT) {
      float first = narrow(file, type.next(source));
      if (role == Role.IMAGINARY_PARTS) {
        Raw.setFloat(at + Float.BYTES, first);
      } else {
        Raw.setComplex(at, first, complex ? narrow(file, type.next(source)) : 0);
      }
    }
  }

  /** Reads and converts this many elements. */
  public void read(Path file, ReadableByteChannel source, long target, long elements)
      throws IOException {
    ByteBuffer raw =
        ByteBuffer.allocate(isNative() ? 0 : (int) Math.min(CHUNK, elements) * bytes());
    for (long first = 0; first < elements; first += CHUNK) {
      int length = (int) Math.min(CHUNK, elements - first) * bytes();
      long at = target + first * View.ELEMENT;
      ByteBuffer next =
          isNative() ? Raw.ALL.asSlice(at, length).asByteBuffer() : raw.clear().limit(length);
      while (next.hasRemaining()) {
        if (source.read(next) < 0) {
          throw new EOFException(file + ": is cut short in the middle of its numbers");
        }
      }
      if (!isNative()) {
        convert(file, raw.flip(), at);
      }
    }
  }

  private static float narrow(Path file, double value) throws IOException {
    if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw new IOException(file + ": " + value + " is too large for single precision");
    }
    return (float) value;
  }
}
