package io.github.bartj.io;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.testing.Bartj;
import io.github.bartj.testing.ForkedJvm;
import io.github.bartj.testing.Processes;
import io.github.bartj.testing.Processes.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit on the size of files makes writes fail as a full disk does, and needs no root. */
class FullDiskTest {
  private static final List<String> LINES =
      List.of(
          "toimg large old",
          "toimg -d large old",
          "scale 2 large old",
          "svd -e wide old small other",
          "svd -e wide old.npy small.npy other.npy",
          "svd -e wide old small.cfl other.npy",
          "nlinv -i1 coils old other",
          "join -a 1 column old",
          "convert large old",
          "convert large old.png",
          "convert large old.nii.gz",
          "convert large old.gif",
          "convert large old.dcm",
          "convert stack other.dcm",
          "convert large old.mrd",
          "convert large old.npz");

  @TempDir Path folder;

  @Test
  void aFailureToWriteIsReportedAndReplacesNothing() throws IOException {
    ArrayFiles.write(folder.resolve("large"), ComplexArray.random(Shape.of(128, 128), 1));
    ArrayFiles.write(folder.resolve("stack"), ComplexArray.random(Shape.of(128, 128, 2), 1));
    ArrayFiles.write(folder.resolve("wide"), ComplexArray.random(Shape.of(2, 1024), 1));
    ArrayFiles.write(folder.resolve("column"), ComplexArray.random(Shape.of(400), 1));
    ArrayFiles.write(folder.resolve("coils"), ComplexArray.random(Shape.of(16, 16, 1, 4), 1));
    for (String name : List.of("old", "old.npy", "old.png", "old.nii.gz", "old.npz")) {
      ArrayFiles.write(folder.resolve(name), ComplexArray.random(Shape.of(400), 2));
    }
    Map<String, Integer> before = contents();
    ForkedJvm.of(FullDiskTest.class).directory(folder).run().requireSuccess();
    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void toimgReportsAFileThatItCannotCreate() throws IOException {
    ArrayFiles.write(folder.resolve("a"), ComplexArray.random(Shape.of(8, 8), 1));
    Outcome outcome = Bartj.run("toimg", folder.resolve("a"), folder.resolve("absent/b"));
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("absent/b.png");
  }

  private static void limitFiles(int bytes) {
    String self = "--pid=" + ProcessHandle.current().pid();
    Processes.run(new ProcessBuilder("prlimit", self, "--fsize=" + bytes)).requireSuccess();
  }

  static void main() {
    // Loading the core may unpack it, which needs room.
    Bartj.run("bitmask", 0).requireSuccess();
    limitFiles(4096);
    for (String line : LINES) {
      Outcome outcome = Bartj.run((Object[]) line.split(" ", -1));
      assertThat(outcome.status()).as(line).isEqualTo(1);
      assertThat(outcome.err()).as(line).hasLineCount(1).containsPattern("(old|other).*too large");
    }
    limitFiles(16);
    assertThat(Bartj.run("ones", 1, 1, "old").err()).contains("old.hdr: File too large");
  }

  private Map<String, Integer> contents() throws IOException {
    Map<String, Integer> hashes = new TreeMap<>();
    for (String name : Objects.requireNonNull(folder.toFile().list())) {
      hashes.put(name, Arrays.hashCode(Files.readAllBytes(folder.resolve(name))));
    }
    return hashes;
  }
}
