package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.mri.Espirit;
import java.io.IOException;
import java.util.List;

/** {@code ecalib} in the Java engine. */
final class EcalibPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, "t=", "c=", "k|K=", "r|R=", "m=", "S", "d=");
    operands.log().follow(options);
    List<String> names = options.operands(2, 3);
    operands.requireWritable(names.subList(1, names.size()));
    float threshold = options.real("t", 1e-3f);
    float crop = options.real("c", 0.8f);
    Shape kernel = options.sizes("k", 6);
    ComplexArray kspace = operands.input(names.get(0));
    Axis[] space = kspace.shape().only(Axis.spatial()).axes();
    // Below this threshold rounding decides which singular vectors count, and BART's own way is the
    // reference.
    if (!(threshold >= 1e-6 && threshold < 1 && crop >= 0 && crop < 1)
        || kernel.only(space).axes().length < space.length) {
      throw new NotCovered("the Java engine does not take these values");
    }
    if (!VectorModule.isAvailable()) {
      throw new NotCovered("the vector module is missing");
    }
    Espirit espirit = Espirit.of(kspace.slice(Axis.SLICE, 0).slice(Axis.BATCH, 0));
    espirit
        .sets(options.integer("m", 2))
        .region(options.sizes("r", 24))
        .threshold(threshold)
        .crop(crop)
        .onProgress(operands::progress);
    if (options.has("k")) {
      espirit.kernel(kernel);
    }
    operands.log().print(Log.Level.DEBUG1, "Crop maps... (c = %.2f)", crop);
    if (options.has("S")) {
      espirit.softCrop();
    }
    if (names.size() == 2) {
      operands.output(names.get(1), espirit.run());
    } else {
      try (Espirit.Result result = espirit.runWithEigenvalues()) {
        operands.output(names.get(1), result.maps().share());
        operands.output(names.get(2), result.eigenvalues().share());
      }
    }
    operands.log().print(Log.Level.DEBUG1, "Done.");
  }
}
