package io.github.bartj.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.PendingSeries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** DICOM images: one file for one plane, and else a folder of that name. */
final class DicomFormat implements ArrayFormat {
  private static final int META_BYTES = 512;

  @Override
  public String name() {
    return "DICOM";
  }

  @Override
  public List<String> extensions() {
    return List.of(".dcm");
  }

  @Override
  public boolean recognises(String start) {
    return start.startsWith("DICM", DicomSeries.PREAMBLE_BYTES);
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
  public void requireWritable(Path file) throws IOException {
    PendingSeries.requireWritable(file, DicomFormat::isOfSeries);
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    write(outputs, file, array, ImageHeader.of(null), false);
  }

  @Override
  public void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, boolean forViewers)
      throws IOException {
    DicomSeries series = new DicomSeries(file, array, header, forViewers);
    PendingSeries output = outputs.add(new PendingSeries(file, DicomFormat::isOfSeries));
    for (long number = 0; number < series.count(); number++) {
      output.add(String.format(Locale.ROOT, "%06d.dcm", number + 1), series.encode(number));
    }
  }

  /** Only what bartj itself wrote into a folder is ever replaced. */
  private static boolean isOfSeries(Path file) throws IOException {
    return String.valueOf(file.getFileName()).matches("[0-9]{6}\\.dcm")
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && ISO_8859_1
            .decode(Payload.start(file, META_BYTES))
            .toString()
            .contains(DicomSeries.IMPLEMENTATION);
  }

  private static IOException outputOnly(Path file) {
    return new IOException(file + ": DICOM is for output only; dcm2niix turns it into NIfTI");
  }
}
