package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A picture of the magnitudes, to look at. */
final class PngFormat implements ArrayFormat {
  @Override
  public List<String> extensions() {
    return List.of(".png");
  }

  @Override
  public ComplexArray read(Path file) throws IOException {
    throw new IOException(file + ": PNG is for output only, since it keeps no phase or scale");
  }

  @Override
  public void write(Path file, ComplexArray array) throws IOException {
    Pictures.write(file, Pictures.magnitude(array));
  }
}
