package io.github.bartj.internal.files;

import java.nio.ByteBuffer;
import java.util.Optional;

/** The kinds of number that files hold. */
public enum ElementType {
  BOOLEAN('b', 1),
  INT8('i', 1),
  INT16('i', 2),
  INT32('i', 4),
  INT64('i', 8),
  UINT8('u', 1),
  UINT16('u', 2),
  UINT32('u', 4),
  UINT64('u', 8),
  FLOAT16('f', 2),
  FLOAT32('f', 4),
  FLOAT64('f', 8),
  COMPLEX64('c', 8),
  COMPLEX128('c', 16);

  private final char kind;
  private final int bytes;

  ElementType(char kind, int bytes) {
    this.kind = kind;
    this.bytes = bytes;
  }

  /** Finds a type by NumPy's letter for its kind, and its size. */
  public static Optional<ElementType> of(char kind, long bytes) {
    for (ElementType type : values()) {
      if (type.kind == kind && type.bytes == bytes) {
        return Optional.of(type);
      }
    }
    return Optional.empty();
  }

  public int bytes() {
    return bytes;
  }

  public boolean isComplex() {
    return kind == 'c';
  }

  /** Reads a real element, or one part of a complex one. */
  double next(ByteBuffer source) {
    return switch (this) {
      case BOOLEAN -> source.get() == 0 ? 0 : 1;
      case INT8 -> source.get();
      case INT16 -> source.getShort();
      case INT32 -> source.getInt();
      case INT64 -> (double) source.getLong();
      case UINT8 -> Byte.toUnsignedInt(source.get());
      case UINT16 -> Short.toUnsignedInt(source.getShort());
      case UINT32 -> (double) Integer.toUnsignedLong(source.getInt());
      case UINT64 -> unsigned(source.getLong());
      case FLOAT16 -> Float.float16ToFloat(source.getShort());
      case FLOAT32, COMPLEX64 -> source.getFloat();
      case FLOAT64, COMPLEX128 -> source.getDouble();
    };
  }

  private static double unsigned(long bits) {
    return (double) bits + (bits < 0 ? 0x1p64 : 0);
  }
}
