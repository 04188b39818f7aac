package io.github.bartj.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** An output that is written under a temporary name and appears whole, or not at all. */
public final class PendingFile implements Closeable {
  private static final int MOST_LINKS = 40;

  /** Locked while files get their names, so that a signal cannot part those that go together. */
  private static final Set<Path> TEMPORARIES = new HashSet<>();

  /**
   * It is registered only while there are temporary files, so that it keeps no class loader alive.
   */
  private static final Thread ON_SIGNAL =
      new Thread(null, PendingFile::discardAll, "bartj-outputs", 0, false);

  private final Path file;
  private final Path target;
  private final Path temporary;
  private final FileChannel channel;
  private boolean committed;

  public PendingFile(Path file) throws IOException {
    this.file = file;
    target = writableTarget(file);
    String name = ".bartj-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part";
    temporary = target.resolveSibling(name);
    synchronized (TEMPORARIES) {
      watch(temporary, true);
      try {
        channel = FileChannel.open(temporary, CREATE_NEW, WRITE);
      } catch (IOException e) {
        watch(temporary, false);
        throw named(file, e);
      }
    }
  }

  public static void writeText(Path file, String text) throws IOException {
    try (PendingFile output = new PendingFile(file)) {
      output.write(UTF_8.encode(text));
      output.commit();
    } catch (IOException e) {
      throw named(file, e);
    }
  }

  public static void requireWritable(Path file) throws IOException {
    var _ = writableTarget(file);
  }

  /** The system's own messages, as for a full disk, name no file or only the temporary one. */
  public static IOException named(Path file, IOException failure) {
    String reason =
        switch (failure) {
          case FileSystemException system -> system.getReason();
          case IOException bare when bare.getClass() == IOException.class -> bare.getMessage();
          default -> null;
        };
    return reason == null || reason.contains(": ")
        ? failure
        : new IOException(file + ": cannot be written: " + reason, failure);
  }

  /** The file that a name stands for, once links are followed. It need not exist. */
  public static Path target(Path file) throws IOException {
    Path target = file;
    for (int links = 0; Files.isSymbolicLink(target); links++) {
      if (links == MOST_LINKS) {
        throw new IOException(file + ": is a loop of links");
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    return target;
  }

  private static Path writableTarget(Path file) throws IOException {
    Path target = target(file);
    Path folder = target.resolveSibling(".");
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(target)) {
      throw new IOException(file + ": cannot be written, because it is not a plain file");
    }
    if (!Files.isDirectory(folder)) {
      throw new IOException(
          file + ": cannot be written, because there is no folder " + folder.normalize());
    }
    if (!Files.isWritable(folder) || (exists && !Files.isWritable(target))) {
      throw new IOException(file + ": cannot be written, because it or its folder is read-only");
    }
    return target;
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
    commit(List.of(this));
  }

  /** Names the files in this order, once all that can still go wrong with any is past. */
  public static void commit(List<PendingFile> files) throws IOException {
    for (PendingFile pending : files) {
      pending.finish();
    }
    synchronized (TEMPORARIES) {
      for (PendingFile pending : files) {
        Files.move(pending.temporary, pending.target, ATOMIC_MOVE);
        pending.committed = true;
      }
    }
  }

  private void finish() throws IOException {
    try {
      // A network file system may report a full disk only now.
      channel.close();
      if (Files.exists(target)) {
        requireWritable(file);
        Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
      }
    } catch (IOException e) {
      throw named(file, e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      synchronized (TEMPORARIES) {
        if (!committed) {
          temporary.toFile().delete();
        }
        watch(temporary, false);
      }
    }
  }

  /** Returns false once the JVM is ending; a program's own shutdown hook may still write. */
  private static boolean watch(Path temporary, boolean on) {
    try {
      Runtime.getRuntime().removeShutdownHook(ON_SIGNAL);
      var _ = on ? TEMPORARIES.add(temporary) : TEMPORARIES.remove(temporary);
      if (!TEMPORARIES.isEmpty()) {
        Runtime.getRuntime().addShutdownHook(ON_SIGNAL);
      }
      return true;
    } catch (IllegalStateException ending) {
      return false;
    }
  }

  private static void discardAll() {
    synchronized (TEMPORARIES) {
      TEMPORARIES.forEach(temporary -> temporary.toFile().delete());
    }
  }
}
