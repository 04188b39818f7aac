package io.github.bartj.cli.recon;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.cli.support.Release;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.internal.files.PendingSeries;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/**
 * The text file beside an image of a folder run. It says what the image was made from and what its
 * files held, so a rerun trusts no image that was changed or lost since.
 */
public final class ImageRecord {
  private static final String START = "bartj ";

  private final Path image;
  private final String recipe;

  /** A file that is read counts as changed if its size or time is another. */
  public ImageRecord(Path image, List<String> options, List<Path> read) throws IOException {
    this.image = image;
    StringBuilder text =
        new StringBuilder(START + Release.version() + " recon " + String.join(" ", options) + "\n");
    for (Path file : withPairs(read)) {
      text.append(
          file + ", " + Files.size(file) + " bytes, " + Files.getLastModifiedTime(file) + "\n");
    }
    recipe = text.toString();
  }

  /** Whether any folder run made this file. */
  static boolean isKeptOf(Path file) throws IOException {
    if (!Files.isRegularFile(fileOf(file))) {
      return false;
    }
    try (InputStream in = Files.newInputStream(fileOf(file))) {
      return new String(in.readNBytes(80), ISO_8859_1).matches("(?s)" + START + "[^\n]* recon .*");
    }
  }

  /** The files of these names, with both halves of BART's pairs. */
  static List<Path> withPairs(List<Path> names) {
    return names.stream()
        .flatMap(name -> Stream.concat(Stream.of(name), CflPair.toRead(name).files().stream()))
        .distinct()
        .filter(Files::isRegularFile)
        .toList();
  }

  /** Whether the image is the one that these options made of these files. */
  public boolean holds() throws IOException {
    return Files.isRegularFile(fileOf(image))
        && new String(Files.readAllBytes(fileOf(image)), UTF_8).startsWith(recipe + checksums());
  }

  /** Call it once the image is written. */
  public void write(String summary) throws IOException {
    PendingFile.writeText(fileOf(image), recipe + checksums() + summary);
  }

  private static Path fileOf(Path image) {
    return Path.of(image + ".txt");
  }

  private String checksums() throws IOException {
    StringBuilder text = new StringBuilder();
    List<Path> files =
        Files.isDirectory(image) ? PendingSeries.filesIn(image) : withPairs(List.of(image));
    for (Path file : files) {
      try (CheckedInputStream in =
          new CheckedInputStream(Files.newInputStream(file), new CRC32C())) {
        long bytes = in.transferTo(OutputStream.nullOutputStream());
        text.append(
            file.getFileName()
                + ", "
                + bytes
                + " bytes, CRC-32C "
                + Long.toHexString(in.getChecksum().getValue())
                + "\n");
      }
    }
    return text + "\n";
  }
}
