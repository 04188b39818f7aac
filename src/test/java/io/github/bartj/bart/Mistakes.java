package io.github.bartj.bart;

import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.CommandDescription;
import io.github.bartj.internal.CommandDescription.Argument;
import io.github.bartj.internal.CommandDescription.Field;
import io.github.bartj.internal.CommandDescription.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes seeded command lines that follow a command's description, but for one kind of mistake. */
final class Mistakes {
  enum Kind {
    WRONG_SHAPES,
    ODD_OPTIONS,
    UNKNOWN_OPTION,
    MISSING_VALUE,
    MISSING_ARGUMENT,
    EMPTY_FILE,
    ONE_ELEMENT,
    ZEROS,
    NAN
  }

  record Line(List<String> words, List<ComplexArray> inputs) {
    @Override
    public String toString() {
      return String.join(" ", words) + " " + inputs.stream().map(ComplexArray::shape).toList();
    }
  }

  private static final String EMPTY = "empty";
  private static final List<Shape> SHAPES =
      List.of(
          Shape.of(7),
          Shape.of(8, 8),
          Shape.of(3, 8, 4),
          Shape.of(1, 8, 4, 2),
          Shape.of(8, 8, 1, 2),
          Shape.of(8, 6, 1, 3),
          Shape.of(4, 4, 4, 2, 2),
          Shape.of(1, 1, 1, 1, 1, 3),
          Shape.of(8, 8, 1, 2, 1, 3),
          Shape.of(3, 4, 2, 1, 1, 1, 1, 1, 1, 1, 2));

  private final Random random;
  private final Kind kind;
  private final Shape usualShape;
  private final Line line = new Line(new ArrayList<>(), new ArrayList<>());

  private Mistakes(Kind kind, long seed) {
    this.kind = kind;
    random = new Random(seed);
    usualShape = any(SHAPES);
  }

  /** Puts the array without elements, which only a file can be, into the working folder. */
  static void writeEmptyFile() throws IOException {
    Files.writeString(Path.of(EMPTY + ".hdr"), "# Dimensions\n8 0 1 2\n");
    Files.writeString(Path.of(EMPTY + ".cfl"), "");
  }

  static Line line(CommandDescription command, Kind kind, long seed) {
    return new Mistakes(kind, seed).compose(command);
  }

  private Line compose(CommandDescription command) {
    List<String> words = line.words();
    words.add(command.name());
    int options = kind == Kind.ODD_OPTIONS ? 1 + random.nextInt(3) : random.nextInt(2);
    for (int i = 0; i < options && !command.options().isEmpty(); i++) {
      Option option = any(command.options());
      words.add(option.spelling());
      if (option.takesValue()) {
        words.add(value(option.type()));
      }
    }
    if (kind == Kind.UNKNOWN_OPTION) {
      words.add(any(List.of("--no-such-option", "-%")));
    }
    List<Argument> arguments = new ArrayList<>(command.arguments());
    if (kind == Kind.MISSING_ARGUMENT && !arguments.isEmpty()) {
      arguments.remove(any(arguments));
    }
    for (Argument argument : arguments) {
      int count = (argument.required() ? 1 : 0) + random.nextInt(2);
      for (int i = 0; i < (argument.repeated() ? count : Math.min(count, 1)); i++) {
        argument.fields().stream().map(Field::type).map(this::value).forEach(words::add);
      }
    }
    List<Option> valued = command.options().stream().filter(Option::takesValue).toList();
    if (kind == Kind.MISSING_VALUE && !valued.isEmpty()) {
      words.add(any(valued).spelling());
    }
    return line;
  }

  private String value(String type) {
    return switch (type) {
      case "INFILE", "INOUTFILE" -> input();
      case "OUTFILE" -> "{out}";
      case "STRING", "SPECIAL", "SUBOPT" -> any(List.of("1", "x", "W:3:0:0.1", "T:3:0:0.1", "a=1"));
      case "FLOAT", "DOUBLE", "CFL" -> any(List.of("0", "0.5", "1", "3"));
      default -> {
        int count = type.endsWith("VEC2") ? 2 : type.contains("VEC") ? 3 : 1;
        yield Stream.generate(() -> any(List.of("0", "1", "2", "3", "4", "7", "17")))
            .limit(count)
            .collect(Collectors.joining(":"));
      }
    };
  }

  private String input() {
    if (kind == Kind.EMPTY_FILE) {
      return EMPTY;
    }
    Shape shape =
        switch (kind) {
          case WRONG_SHAPES -> any(SHAPES);
          case ONE_ELEMENT -> Shape.of(1);
          default -> usualShape;
        };
    ComplexArray array = ComplexArray.random(shape, random.nextLong());
    if (kind == Kind.ZEROS) {
      array.fill(0, 0);
    } else if (kind == Kind.NAN) {
      array.set(new Complex(Double.NaN, 0), shape.indices(random.nextLong(shape.elements())));
    }
    line.inputs().add(array);
    return "{}";
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
