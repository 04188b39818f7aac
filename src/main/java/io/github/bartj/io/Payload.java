package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/**
 * The plain run of numbers that follows a file's header.
 *
 * @param rowMajor whether the last axis is the fastest in the file
 */
record Payload(
    Path file, long offset, Shape shape, ElementType type, ByteOrder order, boolean rowMajor) {
  /** Makes a shape of a header's sizes, naming the file if they are impossible. */
  static Shape shapeOf(Path file, long[] sizes) throws IOException {
    try {
      return Shape.of(sizes);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  /** Returns a file's first bytes, or all of a shorter file, to be read as little-endian. */
  static ByteBuffer start(Path file, int bytes) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException(file + (Files.exists(file) ? ": not a plain file" : ": no such file"));
    }
    try (var stream = Files.newInputStream(file)) {
      return ByteBuffer.wrap(stream.readNBytes(bytes)).order(LITTLE_ENDIAN);
    }
  }

  ArrayFiles.Entry entry(String name) {
    return new ArrayFiles.Entry(name, shape, numbers().describe(), Optional.empty());
  }

  ComplexArray read() throws IOException {
    requireLength();
    try (FileChannel channel = FileChannel.open(file)) {
      return read(channel.position(offset));
    }
  }

  /** Reads from a source that stands at the first number. */
  ComplexArray read(ReadableByteChannel source) throws IOException {
    ComplexArray array = ComplexArray.allocate(shape);
    try {
      numbers().read(file, source, View.of(array).address(), shape.elements());
    } catch (IOException | RuntimeException e) {
      array.close();
      throw e;
    }
    if (!rowMajor) {
      return array;
    }
    try (array) {
      return arrange(View.of(array).buffer(), 0).copy();
    }
  }

  ComplexArray map() throws IOException {
    requireLength();
    if (!canMap()) {
      throw new IOException(
          file + ": only aligned, little-endian complex64 can be mapped; read it instead");
    }
    return arrange(MappedFile.map(file, offset + shape.elements() * View.ELEMENT), offset);
  }

  private ComplexArray arrange(Buffer buffer, long start) {
    long[] sizes = shape.sizes();
    long[] strides = View.packedStrides(sizes);
    if (rowMajor) {
      Arrays.setAll(strides, axis -> View.ELEMENT * elementsAfter(axis));
    }
    View view = new View(buffer, buffer.address() + start, sizes, strides);
    return Viewed.array(ComplexArray.class, view, true);
  }

  private long elementsAfter(int axis) {
    return Arrays.stream(shape.sizes()).skip(axis + 1L).reduce(1, Math::multiplyExact);
  }

  Numbers numbers() {
    return Numbers.of(type, order);
  }

  boolean canMap() {
    return numbers().isNative() && offset % View.ELEMENT == 0;
  }

  void requireLength() throws IOException {
    requireLength(Files.size(file));
  }

  /** Takes the bytes of the header and the numbers together. */
  void requireLength(long bytes) throws IOException {
    long found = bytes - offset;
    long needed = shape.elements() * type.bytes();
    if (found != needed) {
      throw new IOException(
          file + ": has " + found + " bytes of data, but the shape " + shape + " takes " + needed);
    }
  }
}
