package io.github.bartj.internal.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is read at positions its own headers give, and so are checked. Threads share it. */
public final class InputFile implements Closeable {
  private final Path path;
  private final FileChannel channel;
  private final long size;

  public InputFile(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new IOException(path + (Files.exists(path) ? ": not a plain file" : ": no such file"));
    }
    this.path = path;
    this.size = Files.size(path);
    this.channel = FileChannel.open(path);
  }

  public Path path() {
    return path;
  }

  public long size() {
    return size;
  }

  public FileChannel channel() {
    return channel;
  }

  /** Returns these bytes, to be read as little-endian. */
  public ByteBuffer read(long position, int bytes, String what) throws IOException {
    require(position, bytes, what);
    return fill(ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN), position).flip();
  }

  /** Fills the rest of a buffer. */
  public ByteBuffer fill(ByteBuffer target, long position) throws IOException {
    long shift = position - target.position();
    while (target.hasRemaining()) {
      if (channel.read(target, shift + target.position()) < 0) {
        throw failure("was shortened while it was read");
      }
    }
    return target;
  }

  /** Throws unless the file holds these bytes. */
  public void require(long position, long bytes, String what) throws IOException {
    if (position < 0 || bytes < 0 || bytes > size - position) {
      throw failure(
          "is cut short or damaged: it has "
              + size
              + " bytes, but "
              + what
              + " claims "
              + Long.toUnsignedString(bytes)
              + " from byte "
              + Long.toUnsignedString(position));
    }
  }

  public IOException failure(String problem) {
    return new IOException(path + ": " + problem);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
