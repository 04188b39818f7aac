package io.github.bartj.cli.fast;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.mri.Sake;
import java.io.IOException;
import java.util.List;

/** {@code sake} in the Java engine. */
final class SakePath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, "i=", "s=", "o=");
    List<String> names = options.operands(2, 2);
    int iterations = options.integer("i", 50);
    float rank = options.real("s", 0.22f);
    float tolerance = options.real("o", 1);
    if (iterations < 0 || !(rank > 0 && rank <= 1 && tolerance >= 0 && tolerance <= 1)) {
      throw new NotCovered("the Java engine does not take these values");
    }
    operands.requireWritable(names.subList(1, 2));
    ComplexArray kspace = operands.input(names.getFirst());
    if (kspace.shape().rank() > 4) {
      throw new NotCovered("the Java engine takes only the axes of space and the coils");
    }
    operands.output(
        names.get(1),
        Sake.of(kspace)
            .iterations(iterations)
            .rank(rank)
            .outlierThreshold(tolerance)
            .onProgress(operands::progress)
            .run());
  }
}
