package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.espirit.KernelSize;
import io.github.bartj.mri.espirit.VoxelMatrices;
import java.io.IOException;
import java.util.List;

/** {@code ecalib} in the Java engine. */
final class EcalibPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(arguments, "t=", "c=", "k=", "r=", "m=", "S", "P", "1", "d=");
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
    ComplexArray first = kspace.slice(Axis.SLICE, 0).slice(Axis.BATCH, 0);
    if (options.has("1")) {
      if (names.size() > 2 || first.size(Axis.MAPS) > 1) {
        throw new NotCovered("the first part takes one set and gives one output");
      }
      // The second part runs apart from this one, and takes the kernel's size from the output.
      KernelSize size =
          options.has("k") ? new KernelSize(kernel, KernelSize.Rule.EXACT) : KernelSize.DEFAULT;
      operands.output(
          names.get(1), VoxelMatrices.of(first, options.sizes("r", 24), size, threshold));
      return;
    }
    Espirit espirit = Espirit.of(first);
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
      try (ComplexArray maps = espirit.run()) {
        operands.output(names.get(1), turned(maps, options));
      }
    } else {
      try (Espirit.Result result = espirit.runWithEigenvalues()) {
        operands.output(names.get(1), turned(result.maps(), options));
        operands.output(names.get(2), result.eigenvalues().share());
      }
    }
    operands.log().print(Log.Level.DEBUG1, "Done.");
  }

  /** With {@code -P} the first coil sets the phase, where it has one. */
  private static ComplexArray turned(ComplexArray maps, BartOptions options) {
    if (options.has("P")) {
      ComplexArray first = maps.slice(Axis.COIL, 0);
      try (ComplexArray magnitude = ArrayMath.abs(first);
          ComplexArray phase = ArrayMath.divide(first, magnitude);
          ComplexArray one = ComplexArray.ones(Shape.of())) {
        ArrayMath.combine(magnitude, -1, ArrayMath.nonZero(magnitude, magnitude), 1, one);
        ArrayMath.multiplyConjugate(maps, maps, ArrayMath.combine(phase, 1, phase, 1, magnitude));
      }
    }
    return maps.share();
  }
}
