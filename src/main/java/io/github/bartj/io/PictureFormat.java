package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A picture or an animation, to look at. */
enum PictureFormat implements ArrayFormat {
  PNG,
  GIF;

  static Optional<PictureFormat> of(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(f -> name.endsWith(f.extensions().getFirst()))
        .findFirst();
  }

  @Override
  public List<String> extensions() {
    return List.of("." + name().toLowerCase(Locale.ROOT));
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    throw outputOnly(file);
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    throw outputOnly(file);
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    write(outputs, file, new Drawing(array));
  }

  @Override
  public void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, boolean forViewers)
      throws IOException {
    write(outputs, file, new Drawing(array).geometry(header.geometry().orElse(null)));
  }

  void write(OutputFiles outputs, Path file, Drawing drawing) throws IOException {
    if (this == PNG) {
      PictureEncoders.writePng(outputs.open(file), file, drawing.picture());
    } else {
      PictureEncoders.writeGif(outputs.open(file), file, drawing);
    }
  }

  private IOException outputOnly(Path file) {
    return new IOException(
        file + ": " + name() + " is for output only, since it keeps no phase or scale");
  }
}
