package io.github.bartj.internal.worker;

import io.github.bartj.internal.bindings.bartj_h;
import io.github.bartj.internal.core.Core;
import java.io.IOException;
import java.nio.file.Path;

/** A file in memory that has no name on any disk, so that no crash can leave it behind. */
final class MemoryFile implements AutoCloseable {
  private final int descriptor;

  MemoryFile() throws IOException {
    Core.load();
    descriptor = bartj_h.bartj_memory_file_create();
    if (descriptor < 0) {
      throw new IOException("the system refused a file in memory");
    }
  }

  /** Where this process and its workers open it. */
  Path path() throws IOException {
    return Path.of("/proc/self").toRealPath().resolve("fd/" + descriptor);
  }

  @Override
  public void close() {
    bartj_h.bartj_memory_file_close(descriptor);
  }
}
