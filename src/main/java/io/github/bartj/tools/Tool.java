package io.github.bartj.tools;

import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.CommandRunner;
import io.github.bartj.cli.Router;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * One of BART's command lines in the making. Each option's method adds to it and returns it. {@code
 * run()} goes through a {@link Router}, so a command runs in the Java engine where that covers it;
 * it may be called again, and leaves the inputs open and unchanged. A builder is for one thread.
 *
 * @param <T> the builder's own class
 */
public abstract class Tool<T extends Tool<T>> {
  static final CommandRunner ROUTER = Router.create();

  private final String command;
  private final List<Object> options = new ArrayList<>();
  private final List<List<Object>> arguments = new ArrayList<>();

  Tool(String command, int positions) {
    this.command = command;
    for (int position = 0; position < positions; position++) {
      arguments.add(new ArrayList<>());
    }
  }

  /** Adds options in BART's own spelling, such as those that its help hides. */
  public final T option(String... words) {
    return set((Object[]) words);
  }

  /** Returns the command line without its outputs, with {@code {}} for each array. */
  @Override
  public final String toString() {
    return String.join(" ", call("").words());
  }

  final T set(Object... words) {
    options.addAll(List.of(words));
    return self();
  }

  final T argument(int position, Object... values) {
    arguments.get(position).addAll(List.of(values));
    return self();
  }

  /** Asks for the outputs at these positions, and for that of an option unless it is empty. */
  final Call call(String outputOption, int... outputPositions) {
    List<Object> values = new ArrayList<>(options);
    if (!outputOption.isEmpty()) {
      values.addAll(List.of(outputOption, "{out}"));
    }
    List<List<Object>> filled = new ArrayList<>(arguments);
    for (int position : outputPositions) {
      filled.set(position, List.of("{out}"));
    }
    return assemble(values, filled);
  }

  /** Asks for no output, and gives one more input. */
  final Call callWith(int position, ComplexArray input) {
    List<List<Object>> filled = new ArrayList<>(arguments);
    filled.set(position, List.of(input));
    return assemble(options, filled);
  }

  private Call assemble(List<Object> given, List<List<Object>> filled) {
    List<Object> values = new ArrayList<>(given);
    // A negative number would be taken for an option.
    values.add("--");
    filled.forEach(values::addAll);

    List<String> words = new ArrayList<>(List.of(command));
    List<ComplexArray> inputs = new ArrayList<>();
    for (Object value : values) {
      if (value instanceof ComplexArray array) {
        inputs.add(array);
      }
      words.add(word(value));
    }
    return new Call(words, inputs);
  }

  private static String word(Object value) {
    return switch (value) {
      case ComplexArray _ -> "{}";
      case Complex(double real, double imaginary) ->
          real + (Math.copySign(1, imaginary) < 0 ? "" : "+") + imaginary + "i";
      default -> Objects.toString(value);
    };
  }

  static String vector(long... values) {
    return Arrays.stream(values).mapToObj(Long::toString).collect(Collectors.joining(":"));
  }

  static String vector(double... values) {
    return Arrays.stream(values).mapToObj(Double::toString).collect(Collectors.joining(":"));
  }

  static Object[] each(long[] values) {
    return Arrays.stream(values).boxed().toArray();
  }

  static Object[] each(double[] values) {
    return Arrays.stream(values).boxed().toArray();
  }

  static Object[] each(Object[] values) {
    return values;
  }

  @SuppressWarnings("unchecked")
  private T self() {
    return (T) this;
  }
}
