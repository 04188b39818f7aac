package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.InputFile;
import io.github.bartj.raw.source.Source;
import java.io.IOException;

/** A format of raw data. {@link ScanFormats} lists them all. */
interface ScanFormat {
  /** Stands for the measurement that a format takes to be the scan itself. */
  int MAIN = -1;

  boolean recognises(InputFile input) throws IOException;

  /** Opens a measurement of a file that was recognised. The source keeps no file open. */
  Source open(InputFile input, int measurement) throws IOException;

  /** Checks the number of a measurement, and puts the main one's in the place of {@link #MAIN}. */
  static int measurement(InputFile input, int number, int count, int main) throws IOException {
    if (number >= count) {
      throw input.failure("has measurements 0 to " + (count - 1) + ", and not " + number);
    }
    return number == MAIN ? main : number;
  }
}
