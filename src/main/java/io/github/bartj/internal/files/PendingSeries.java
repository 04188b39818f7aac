package io.github.bartj.internal.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Files that appear together as a folder, or as one file if there is only one. They replace a plain
 * file or an earlier series, and never a folder with anything else in it.
 */
public final class PendingSeries extends PendingOutput {
  /** Tells the files of an earlier series. */
  public interface Member {
    boolean test(Path file) throws IOException;
  }

  private final Member member;
  private final List<Path> parts = new ArrayList<>();

  public PendingSeries(Path name, Member member) throws IOException {
    super(name, writableTarget(name, member));
    this.member = member;
    var _ = create(() -> Files.createDirectory(temporary));
  }

  public static void requireWritable(Path name, Member member) throws IOException {
    var _ = writableTarget(name, member);
  }

  /** The files in a folder, in the order of their names. */
  public static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  private static Path writableTarget(Path name, Member member) throws IOException {
    if (!Files.isDirectory(name)) {
      return PendingFile.writableTarget(name);
    }
    Path target = name.toRealPath();
    for (Path file : filesIn(target)) {
      if (!member.test(file)) {
        throw new IOException(
            "%s: is a folder that holds other files, such as %s; choose another name"
                .formatted(name, file.getFileName()));
      }
    }
    PendingFile.requirePermission(name, target);
    return target;
  }

  public void add(String name, ByteBuffer bytes) throws IOException {
    Path part = temporary.resolve(name);
    try (FileChannel channel = create(() -> FileChannel.open(part, CREATE_NEW, WRITE))) {
      parts.add(part);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
    }
  }

  @Override
  void finish() throws IOException {
    requireWritable(file, member);
    if (Files.exists(target) && Files.isDirectory(target) == Files.isDirectory(whole())) {
      Files.setPosixFilePermissions(whole(), Files.getPosixFilePermissions(target));
    }
  }

  /** A rename replaces only a file by a file, so anything else is first moved aside. */
  @Override
  void rename() throws IOException {
    if (!Files.exists(target) || (Files.isRegularFile(target) && parts.size() == 1)) {
      Files.move(whole(), target, ATOMIC_MOVE);
      return;
    }
    Path old = Path.of(temporary + ".old");
    Files.move(target, old, ATOMIC_MOVE);
    try {
      Files.move(whole(), target, ATOMIC_MOVE);
    } catch (IOException e) {
      Files.move(old, target, ATOMIC_MOVE);
      throw e;
    }
    discard(old);
  }

  private Path whole() {
    return parts.size() == 1 ? parts.getFirst() : temporary;
  }
}
