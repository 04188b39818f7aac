package io.github.bartj.raw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.Bartj;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignFormatsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "scan.mrd, yardl, 0, MRD 2 stream, mrd_to_ismrmrd",
    "scan.h5, <ismrmrdHeader>, 6, ISMRMRD stream, ismrmrd_stream_to_hdf5",
    "renamed.dat, GE_MED_NMR, 34, GE P-file, ge_to_ismrmrd",
    "P12345.7, GE_MED_NMR, 110, GE P-file, ge_to_ismrmrd",
    "brain.RAW, x, 9, Philips, philips_to_ismrmrd",
    "raw_001.list, x, 9, Philips, philips_to_ismrmrd"
  })
  void aVendorsFileIsNamedWithItsConverter(
      String name, String mark, int at, String format, String converter) throws IOException {
    byte[] bytes = new byte[4096];
    bytes[0] = 3;
    System.arraycopy(mark.getBytes(StandardCharsets.US_ASCII), 0, bytes, at, mark.length());
    Path file = Files.write(folder.resolve(name), bytes);
    assertThat(Bartj.run("recon", file, folder.resolve("image.nii")).err())
        .contains(format, converter);
    assertThatThrownBy(() -> Scan.open(file)).hasMessageContainingAll(format, converter);
  }

  @Test
  void soIsAScanArchive() {
    Path file = folder.resolve("scan.h5");
    try (WritableHdfFile hdf = HdfFile.write(file)) {
      hdf.putGroup("ArchiveMetaData").putDataset("ArchivedFiles.xml", new byte[8]);
    }
    assertThat(Bartj.run("info", file).err()).contains("GE ScanArchive", "ge_to_ismrmrd");
  }

  @Test
  void anArrayIsOneWhateverItsName() throws IOException {
    ArrayFiles.write(folder.resolve("k.npy"), ComplexArray.zeros(4, 4));
    assertThat(Scan.recognises(Files.move(folder.resolve("k.npy"), folder.resolve("k.data"))))
        .isFalse();
  }
}
