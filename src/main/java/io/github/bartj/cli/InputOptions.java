package io.github.bartj.cli;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Which part of an input file a command takes. */
final class InputOptions {
  @Option(
      names = "--variable",
      paramLabel = "NAME",
      description = "The array to take from a MATLAB or HDF5 file that has several.")
  String variable = "";

  ComplexArray array(Path file) throws IOException {
    return ArrayFiles.open(file, variable);
  }
}
