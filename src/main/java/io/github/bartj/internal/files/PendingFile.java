package io.github.bartj.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One file that appears whole, or not at all. */
public final class PendingFile extends PendingOutput {
  private static final int MOST_LINKS = 40;

  private final FileChannel channel;

  public PendingFile(Path file) throws IOException {
    super(file, writableTarget(file));
    channel = create(() -> FileChannel.open(temporary, CREATE_NEW, WRITE));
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

  static Path writableTarget(Path file) throws IOException {
    Path target = target(file);
    Path folder = target.resolveSibling(".");
    if (Files.exists(file) && !Files.isRegularFile(target)) {
      throw new IOException(file + ": cannot be written, because it is not a plain file");
    }
    if (!Files.isDirectory(folder)) {
      throw new IOException(
          file + ": cannot be written, because there is no folder " + folder.normalize());
    }
    requirePermission(file, target);
    return target;
  }

  static void requirePermission(Path file, Path target) throws IOException {
    if (!Files.isWritable(target.resolveSibling("."))
        || (Files.exists(file) && !Files.isWritable(target))) {
      throw new IOException(file + ": cannot be written, because it or its folder is read-only");
    }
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

  @Override
  void finish() throws IOException {
    // A network file system may report a full disk only now.
    channel.close();
    if (Files.exists(target)) {
      requireWritable(file);
      Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(target));
    }
  }

  @Override
  void rename() throws IOException {
    Files.move(temporary, target, ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    try {
      channel.close();
    } finally {
      super.close();
    }
  }
}
