package io.github.bartj.testing;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Small files that other programs wrote; {@code fixtures/make.py} says what each holds. */
public final class Fixtures {
  private Fixtures() {}

  /** Unpacks one into a folder. */
  public static Path unpack(String name, Path folder) throws IOException {
    try (InputStream packed = Fixtures.class.getResourceAsStream("/fixtures/" + name + ".gz")) {
      return Files.write(folder.resolve(name), new GZIPInputStream(packed).readAllBytes());
    }
  }

  /** The values of most of them: 1 - i, 2 - 2i and so on. */
  public static ComplexArray counting(Shape shape) {
    float[] parts = new float[2 * (int) shape.elements()];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = (i / 2 + 1) * (i % 2 == 0 ? 1 : -1);
    }
    return ComplexArray.of(shape, parts);
  }
}
