package io.github.bartj.raw.source;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Work that reads a scan's file. */
@FunctionalInterface
public interface Reading<T> {
  T get() throws IOException;

  default T unchecked() {
    try {
      return get();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
