package io.github.bartj.tools;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Runs the commands whose answer is a value, and not an array. */
final class Results {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+(\\.\\d+)?(e[+-]\\d+)?|nan|inf)");

  private Results() {}

  static String text(Call call, CommandRunner runner) {
    try (Bart.Result result = call.on(runner)) {
      return result.text().stripTrailing();
    }
  }

  /** The real parts of the output, which has more digits than the text. */
  static double[] values(Call call, CommandRunner runner) {
    try (Bart.Result result = call.on(runner)) {
      float[] parts = result.output().toFloatArray();
      return IntStream.range(0, parts.length / 2).mapToDouble(i -> parts[2 * i]).toArray();
    }
  }

  static Shape shape(Call call, CommandRunner runner) {
    return Shape.of(DoubleStream.of(numbers(call, runner)).mapToLong(Math::round).toArray());
  }

  static Complex complex(Call call, CommandRunner runner) {
    double[] parts = numbers(call, runner);
    return new Complex(parts[0], parts[1]);
  }

  /** Without -S a small error prints as 0. */
  static double scientific(Call call, CommandRunner runner) {
    List<String> words = new ArrayList<>(call.words());
    words.add(1, "-S");
    double[] printed = numbers(new Call(words, call.inputs()), runner);
    return printed[printed.length - 1];
  }

  /** BART prints six decimals, too few in scanners' units, so the data is scaled up for it. */
  static double variance(Call call, CommandRunner runner) {
    ComplexArray data = call.inputs().getFirst();
    double typical = ArrayMath.norm(data) / Math.sqrt((double) data.shape().elements());
    double factor = typical > 0 ? Math.scalb(1.0, 12 - Math.getExponent(typical)) : 1;
    try (ComplexArray scaled = ArrayMath.scale(data, factor)) {
      return numbers(new Call(call.words(), List.of(scaled)), runner)[0] / (factor * factor);
    }
  }

  private static double[] numbers(Call call, CommandRunner runner) {
    return NUMBER
        .matcher(text(call, runner))
        .results()
        .map(number -> number.group().replace("nan", "NaN").replace("inf", "Infinity"))
        .mapToDouble(Double::parseDouble)
        .toArray();
  }
}
