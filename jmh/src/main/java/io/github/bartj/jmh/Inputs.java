package io.github.bartj.jmh;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that a workload reads, in a folder of the cache. */
interface Inputs {
  Path folder();

  /** Applies a suffix such as 12c or 230x180. */
  Inputs varied(String suffix);

  void writeFiles() throws IOException;

  /** Writes the files, unless the cache has them. */
  default void simulate() throws IOException {
    Path mark = Files.createDirectories(folder()).resolve("simulated");
    try (FileChannel channel = FileChannel.open(mark, CREATE, WRITE);
        FileLock _ = channel.lock()) {
      if (channel.size() == 0) {
        writeFiles();
        channel.write(ByteBuffer.allocate(1));
      }
    }
  }
}
