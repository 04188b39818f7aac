package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A picture, to look at. */
final class PngFormat implements ArrayFormat {
  @Override
  public String name() {
    return "PNG";
  }

  @Override
  public List<String> extensions() {
    return List.of(".png");
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    throw outputOnly(file);
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    throw outputOnly(file);
  }

  private static IOException outputOnly(Path file) {
    return new IOException(file + ": PNG is for output only, since it keeps no phase or scale");
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    Pictures.encode(outputs.open(file), file, Pictures.of(array));
  }
}
