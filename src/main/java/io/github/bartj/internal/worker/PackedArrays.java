package io.github.bartj.internal.worker;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Contiguous arrays, one after another in a file. Their sizes travel apart from it. */
final class PackedArrays {
  /** Small enough that an interrupt is noticed soon. */
  private static final long CHUNK_BYTES = 64 << 20;

  private PackedArrays() {}

  static void write(Path file, List<View> arrays) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE, TRUNCATE_EXISTING)) {
      for (View array : arrays) {
        for (long done = 0; done < bytes(array.sizes()); ) {
          done += channel.write(chunk(array, done));
        }
      }
    }
  }

  /** Copies each array into a buffer of its own, which the caller owns. */
  static List<View> read(Path file, List<long[]> sizes) throws IOException {
    List<View> arrays = new ArrayList<>();
    try (FileChannel channel = FileChannel.open(file)) {
      for (long[] size : sizes) {
        arrays.add(View.packed(Buffer.allocate(bytes(size)), size));
        for (long done = 0; done < bytes(size); ) {
          int count = channel.read(chunk(arrays.getLast(), done));
          if (count < 0) {
            throw new EOFException("an output of the worker is cut short");
          }
          done += count;
        }
      }
      return arrays;
    } catch (IOException | RuntimeException | Error e) {
      close(arrays);
      throw e;
    }
  }

  /** Maps the arrays copy-on-write, as views of one buffer. */
  static List<View> map(Path file, List<long[]> sizes) throws IOException {
    List<View> arrays = new ArrayList<>();
    if (!sizes.isEmpty()) {
      Buffer buffer = MappedFile.map(file, Files.size(file));
      long address = buffer.address();
      for (long[] size : sizes) {
        arrays.add(new View(buffer, address, size, View.packedStrides(size)));
        address += bytes(size);
      }
    }
    return arrays;
  }

  static void close(List<View> arrays) {
    arrays.forEach(array -> array.buffer().close());
  }

  private static ByteBuffer chunk(View array, long offset) {
    long length = Math.min(CHUNK_BYTES, array.elements() * View.ELEMENT - offset);
    return Raw.ALL.asSlice(array.address() + offset, length).asByteBuffer();
  }

  private static long bytes(long[] sizes) {
    long bytes = View.ELEMENT;
    for (long size : sizes) {
      bytes = Math.multiplyExact(bytes, size);
    }
    return bytes;
  }
}
