package io.github.bartj.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** An output that is written under a temporary name and appears whole, or not at all. */
final class PendingFile implements Closeable {
  private final Path target;
  private final Path temporary;
  private final FileChannel channel;

  PendingFile(Path file) throws IOException {
    requireWritable(file);
    target = followLink(file);
    String name = ".bartj-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part";
    temporary = target.resolveSibling(name);
    channel = FileChannel.open(temporary, CREATE_NEW, WRITE);
  }

  static void requireWritable(Path file) throws IOException {
    Path target = followLink(file);
    Path folder = target.getParent();
    if (folder == null || (Files.exists(target) && !Files.isRegularFile(target))) {
      throw new IOException(file + ": cannot be written, because it is not a plain file");
    }
    if (!Files.isDirectory(folder)) {
      throw new IOException(file + ": cannot be written, because there is no folder " + folder);
    }
    if (!Files.isWritable(folder) || (Files.exists(target) && !Files.isWritable(target))) {
      throw new IOException(file + ": cannot be written, because it or its folder is read-only");
    }
  }

  private static Path followLink(Path file) throws IOException {
    return Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
  }

  /** For writers that need a stream or a position. */
  FileChannel channel() {
    return channel;
  }

  void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  /** Gives the file its name, and the permissions of the one that it replaces. */
  void commit() throws IOException {
    channel.close();
    if (Files.exists(target)) {
      Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
    }
    Files.move(temporary, target, ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(temporary);
  }
}
