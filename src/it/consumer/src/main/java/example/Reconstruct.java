package example;

import io.github.bartj.Backends;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import java.io.IOException;
import java.nio.file.Path;

/** Reconstructs the first file into the second, and says which libraries did it. */
final class Reconstruct {
  private Reconstruct() {}

  static void main(String[] files) throws IOException {
    try (ComplexArray kspace = ArrayFiles.read(Path.of(files[0]));
        ComplexArray maps = Espirit.calibrate(kspace);
        ComplexArray image =
            Pics.of(kspace, maps).prior(Priors.wavelet(0.005)).iterations(100).run()) {
      ArrayFiles.write(Path.of(files[1]), image);
    }
    IO.println(Backends.report());
  }
}
