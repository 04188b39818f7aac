package io.github.bartj.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Public MRI data, kept beside the checkout. A test that needs it is skipped where it is absent.
 */
public final class SharedData {
  private static final Path FOLDER = Path.of("../shared/data").toAbsolutePath().normalize();

  private SharedData() {}

  /** Returns the path of a file such as {@code "twix/gre.dat"}. */
  public static Path path(String name) {
    assumeTrue(Files.isDirectory(FOLDER), "the public test data is not in " + FOLDER);
    return FOLDER.resolve(name);
  }

  /** Reads an array such as {@code "brain/full"}. */
  public static ComplexArray read(String name) {
    try {
      return ArrayFiles.read(path(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
