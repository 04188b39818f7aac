package io.github.bartj.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FolderReconTest {
  @TempDir Path folder;
  private Path scans;
  private Path images;

  @BeforeEach
  void makeScans() throws IOException {
    scans = Files.createDirectory(folder.resolve("my scans"));
    images = scans.resolve("images");
    save("a.cfl", 1);
    save("day 2/b.npy", 2);
  }

  private Path save(String name, int seed) throws IOException {
    Path file = scans.resolve(name);
    Files.createDirectories(file.getParent());
    try (ComplexArray kspace = ComplexArray.random(Shape.of(16, 12, 1, 2), seed)) {
      ArrayFiles.write(file, kspace);
    }
    return file;
  }

  private Outcome recon(Object... options) {
    return Bartj.run(
        Stream.concat(Stream.of("recon", scans, images), Stream.of(options)).toArray());
  }

  private List<String> made(String extension) throws IOException {
    try (Stream<Path> files = Files.walk(images)) {
      return files
          .map(file -> images.relativize(file).toString())
          .filter(name -> name.endsWith(extension))
          .toList();
    }
  }

  @Test
  void givesEachScanTheImageThatItGetsAlone() throws IOException {
    save("a.npy", 3);
    save("._a.npy", 4);
    Files.writeString(scans.resolve("notes.txt"), "not a scan");
    recon("--format", "npy", "--matrix", "8x8").requireSuccess();
    assertThat(made(".npy")).containsExactlyInAnyOrder("a.cfl.npy", "a.npy.npy", "day 2/b.npy");

    Path alone = folder.resolve("alone.npy");
    Bartj.run("recon", scans.resolve("day 2/b.npy"), alone, "--matrix=8x8").requireSuccess();
    assertThat(images.resolve("day 2/b.npy")).hasSameBinaryContentAs(alone);
  }

  @Test
  void makesABadFileARowAndFailsOnlyIfAllDo() throws IOException {
    Files.write(save("cut, \"short\".cfl", 5), new byte[24]);
    Outcome outcome = recon().requireSuccess();
    assertThat(outcome.out()).contains("2 done, 0 skipped, 1 failed");
    assertThat(outcome.err()).contains("short", "24 bytes").hasLineCount(1);
    assertThat(made(".nii")).containsExactlyInAnyOrder("a.nii", "day 2/b.nii");
    assertThat(Files.readAllLines(images.resolve("results.csv")))
        .hasSize(4)
        .element(2)
        .asString()
        .contains("/cut, \"\"short\"\".cfl\",", ",\"failed\",", "24 bytes");
    assertThat(recon("--coil-axis", 99).status()).isEqualTo(1);
  }

  @Test
  void repeatsOnlyWhatChanged() throws IOException {
    Path noise = save("noise.cfl", 6);
    String[] options = {"--format=cfl", "--noise=" + noise};
    assertThat(recon((Object[]) options).out()).contains("2 done, 0 skipped, 0 failed");
    assertThat(recon((Object[]) options).out()).contains("0 done, 2 skipped, 0 failed");
    save("a.cfl", 7);
    assertThat(recon((Object[]) options).out()).contains("1 done, 1 skipped");
    Files.delete(images.resolve("day 2/b.cfl"));
    assertThat(recon((Object[]) options).out()).contains("1 done, 1 skipped");
    save("noise.cfl", 8);
    assertThat(recon((Object[]) options).out()).contains("2 done, 0 skipped");
    assertThat(recon(options[0], options[1], "--matrix=8x8").out()).contains("2 done, 0 skipped");
  }

  @Test
  void makesAnImageAgainThatWasReplacedEmptiedOrLostItsHeader() throws IOException {
    recon("--format=cfl").requireSuccess();
    Path image = images.resolve("a.cfl");
    byte[] right = Files.readAllBytes(image);
    FileTime made = Files.getLastModifiedTime(image);
    for (byte[] wrong : List.of(new byte[right.length], new byte[0])) {
      Files.setLastModifiedTime(Files.write(image, wrong), made);
      assertThat(recon("--format=cfl").out()).contains("1 done, 1 skipped");
      assertThat(image).hasBinaryContent(right);
    }
    Files.delete(images.resolve("a.hdr"));
    assertThat(recon("--format=cfl").out()).contains("1 done, 1 skipped");
    assertThat(images.resolve("a.hdr")).exists();
  }

  @Test
  void takesNoImageOfAnEarlierRunForAScan() throws IOException {
    recon("--format=cfl").requireSuccess();
    Files.writeString(scans.resolve("a.cfl.txt"), "bartj needs no notes");
    images = scans.resolve("again");
    assertThat(recon().out()).contains("2 done, 0 skipped, 0 failed");
    assertThat(made(".nii")).containsExactlyInAnyOrder("a.nii", "day 2/b.nii");
  }

  @Test
  void makesALoopOfLinksOneFailedRow() throws IOException {
    Files.createSymbolicLink(scans.resolve("day 2/all"), scans);
    Outcome outcome = recon().requireSuccess();
    assertThat(outcome.out()).contains("2 done, 0 skipped, 1 failed");
    assertThat(outcome.err()).contains("day 2/all", "a link to a folder that holds it");
  }

  @Test
  void sweepsEveryCombinationOverOneFile() throws IOException {
    Path scan = scans.resolve("a");
    Bartj.run("recon", scan, images, "--format=cfl", "--sweep=matrix=4x4,8x6", "--sweep=coils=1, 2")
        .requireSuccess();
    assertThat(made(".cfl")).hasSize(4);
    assertThat(ArrayFiles.find(images.resolve("a_matrix-8x6_coils-2.cfl"), "").shape())
        .isEqualTo(Shape.of(8, 6));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--sweep=lambda|as in lambda=",
        "--sweep=lamda=1|not lamda=1",
        "--sweep=lambda=1,x|'x'",
        "--sweep=lambda=1,|empty value",
        "--sweep=lambda=1,1|one image's name",
        "--format=jpg|.png"
      })
  void refusesAWrongOptionBeforeAnyWork(String option, String cause) {
    Outcome outcome = recon(option);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains(cause).hasLineCount(1);
    assertThat(images).doesNotExist();
  }

  @Test
  void neverWritesOverAScan() throws IOException {
    Outcome same = Bartj.run("recon", scans, scans.resolve("day 2/.."), "--format=cfl");
    assertThat(same.err()).contains("a folder other than");
    save("my scans/a.cfl", 9);
    Outcome above = Bartj.run("recon", scans, folder, "--format=cfl");
    assertThat(above.err()).contains("a folder other than");
  }
}
