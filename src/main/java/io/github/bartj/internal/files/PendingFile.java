package io.github.bartj.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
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
public final class PendingFile implements Closeable {
  /** Held while files get their names, so that a signal cannot part a pair. */
  private static final Object NAMING = new Object();

  private final Thread onSignal = new Thread(this::discard);
  private final Path target;
  private final Path temporary;
  private final FileChannel channel;

  public PendingFile(Path file) throws IOException {
    requireWritable(file);
    target = followLink(file);
    String name = ".bartj-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part";
    temporary = target.resolveSibling(name);
    synchronized (NAMING) {
      watch(true);
      try {
        channel = FileChannel.open(temporary, CREATE_NEW, WRITE);
      } catch (IOException e) {
        watch(false);
        throw e;
      }
    }
  }

  public static void writeText(Path file, String text) throws IOException {
    try (PendingFile output = new PendingFile(file)) {
      output.write(UTF_8.encode(text));
      output.commit();
    }
  }

  public static void requireWritable(Path file) throws IOException {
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
  public FileChannel channel() {
    return channel;
  }

  public void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  /** Gives the file its name, and the permissions of the one that it replaces. */
  public void commit() throws IOException {
    channel.close();
    if (Files.exists(target)) {
      Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
    }
    Files.move(temporary, target, ATOMIC_MOVE);
  }

  public static void commit(PendingFile first, PendingFile second) throws IOException {
    synchronized (NAMING) {
      first.commit();
      second.commit();
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(temporary);
    watch(false);
  }

  /** Returns false once the JVM is ending; a program's own shutdown hook may still write. */
  private boolean watch(boolean on) {
    try {
      if (on) {
        Runtime.getRuntime().addShutdownHook(onSignal);
        return true;
      }
      return Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException ending) {
      return false;
    }
  }

  private void discard() {
    synchronized (NAMING) {
      temporary.toFile().delete();
    }
  }
}
