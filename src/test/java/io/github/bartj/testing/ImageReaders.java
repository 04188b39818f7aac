package io.github.bartj.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Other people's programs, which judge DICOM and MRD outputs. {@code scripts/test} installs them.
 */
public final class ImageReaders {
  private ImageReaders() {}

  /** The files of a DICOM output, in order. */
  public static List<Path> files(Path output) throws IOException {
    try (Stream<Path> files = Files.walk(output)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** Has dciodvfy check each file as an object of this kind, and dcentvfy their agreement. */
  public static void verifyDicom(Path output, String kind) throws IOException {
    for (Path file : files(output)) {
      Outcome outcome = debian("dicom3tools", "dciodvfy", file);
      assertThat(outcome.err().lines()).contains(kind).noneMatch(line -> line.contains("Error"));
    }
    assertThat(debian("dicom3tools", "dcentvfy", files(output).toArray()).err())
        .doesNotContain("Error");
  }

  /** Returns the NIfTI files that dcm2niix makes, one for each echo. */
  public static List<Path> dcm2niix(Path series, Path folder) throws IOException {
    Files.createDirectory(folder);
    debian("dcm2niix", "dcm2niix", "-g", "i", "-b", "n", "-f", "image", "-o", folder, series)
        .requireSuccess();
    return files(folder);
  }

  /** Runs a script that may use h5py, pydicom and the ISMRMRD library, and returns its lines. */
  public static List<String> python(String script, Object... arguments) {
    Path python = BartExecutable.cache().resolve("readers-env/bin/python");
    ProcessBuilder process = process("ismrmrd-tools", python, "-X", "utf8", "-c", script);
    Stream.of(arguments).forEach(argument -> process.command().add(argument.toString()));
    return Processes.run(process).requireSuccess().out().lines().toList();
  }

  /** The ISMRMRD library's file. */
  public static String ismrmrd() throws IOException {
    assumeTrue(Files.isDirectory(libraries("ismrmrd-tools")), "apt unpacked no ISMRMRD library");
    return files(libraries("ismrmrd-tools")).stream()
        .map(Path::toString)
        .filter(name -> name.contains("/libismrmrd.so"))
        .findFirst()
        .orElseThrow();
  }

  private static Path libraries(String name) {
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    return unpacked(name).resolve("usr/lib/" + machine + "-linux-gnu");
  }

  private static Outcome debian(String name, String program, Object... arguments) {
    Path tool = unpacked(name).resolve("usr/bin").resolve(program);
    assumeTrue(Files.isExecutable(tool), "scripts/test could not download " + name);
    return Processes.run(process(name, tool, arguments));
  }

  private static ProcessBuilder process(String name, Path program, Object... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    Stream.of(arguments).forEach(argument -> command.add(argument.toString()));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().put("LD_LIBRARY_PATH", libraries(name).toString());
    process.environment().put("OPENBLAS_NUM_THREADS", "1");
    return process;
  }

  private static Path unpacked(String name) {
    return BartExecutable.cache().resolve(name);
  }
}
