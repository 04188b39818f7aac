package io.github.bartj.cli.fast;

import io.github.bartj.raw.Scan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code twixread -A} by the Java reader. Without options, where BART fails, it does the same. */
final class TwixreadPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    List<String> names = BartOptions.parse(arguments, "A").operands(2, 2);
    Path file = Path.of(names.get(0));
    if (!Files.isRegularFile(file)) {
      throw new NotCovered("the input is not a plain file");
    }
    operands.output(names.get(1), Scan.open(file).kspaceAsCounted());
  }
}
