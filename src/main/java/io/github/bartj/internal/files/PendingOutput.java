package io.github.bartj.internal.files;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** An output that is written under a temporary name and appears whole, or not at all. */
public abstract sealed class PendingOutput implements Closeable permits PendingFile, PendingSeries {
  /** Locked while files get their names, so that a signal cannot part those that go together. */
  private static final Set<Path> TEMPORARIES = new HashSet<>();

  /**
   * It is registered only while there are temporary files, so that it keeps no class loader alive.
   */
  private static final Thread ON_SIGNAL =
      new Thread(null, PendingOutput::discardAll, "bartj-outputs", 0, false);

  interface Creation<T> {
    T run() throws IOException;
  }

  final Path file;
  final Path target;
  final Path temporary;

  PendingOutput(Path file, Path target) {
    this.file = file;
    this.target = target;
    String name = ".bartj-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part";
    temporary = target.resolveSibling(name);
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

  /** Names the outputs in this order, once all that can still go wrong with any is past. */
  public static void commit(List<? extends PendingOutput> outputs) throws IOException {
    for (PendingOutput pending : outputs) {
      try {
        pending.finish();
      } catch (IOException e) {
        throw named(pending.file, e);
      }
    }
    synchronized (TEMPORARIES) {
      for (PendingOutput pending : outputs) {
        pending.rename();
      }
    }
  }

  /** Does all that can fail, short of renaming. */
  abstract void finish() throws IOException;

  abstract void rename() throws IOException;

  /** Makes the temporary, or a file in it, where a signal cannot miss it. */
  final <T> T create(Creation<T> creation) throws IOException {
    synchronized (TEMPORARIES) {
      boolean first = !TEMPORARIES.contains(temporary);
      watch(temporary, true);
      try {
        return creation.run();
      } catch (IOException e) {
        watch(temporary, !first);
        throw named(file, e);
      }
    }
  }

  /** Deletes what is still under the temporary name. */
  @Override
  public void close() throws IOException {
    synchronized (TEMPORARIES) {
      discard(temporary);
      watch(temporary, false);
    }
  }

  /** Deletes a file, or a folder of files. */
  static void discard(Path path) {
    File[] inside = path.toFile().listFiles();
    for (int i = 0; inside != null && i < inside.length; i++) {
      inside[i].delete();
    }
    path.toFile().delete();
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
      TEMPORARIES.forEach(PendingOutput::discard);
    }
  }
}
