package io.github.bartj.cli.fast;

import io.github.bartj.array.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A command's arguments, split as BART splits them: short options may be clustered and carry their
 * value, long ones take {@code --name value} or {@code --name=value}, options may follow operands,
 * and {@code --} ends them.
 *
 * <p>Whatever is unknown or malformed is {@link NotCovered}, so that BART gives its own answer.
 */
final class BartOptions {
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?");

  /** An option under its first declared name. The value of a switch is empty. */
  record Option(String name, String value) {}

  private record Declared(String name, boolean takesValue) {}

  private final Map<String, Declared> declared = new HashMap<>();
  private final List<Option> given = new ArrayList<>();
  private final List<String> operands = new ArrayList<>();

  private BartOptions() {}

  /**
   * Parses the arguments that follow the command's name.
   *
   * @param covered the options, such as {@code "S", "i=", "fista", "u|rho="}. A single letter is a
   *     short option, {@code |} separates aliases and a final {@code =} means that it takes a
   *     value.
   */
  static BartOptions parse(List<String> arguments, String... covered) throws NotCovered {
    BartOptions options = new BartOptions();
    for (String declaration : covered) {
      options.declare(declaration);
    }
    Iterator<String> rest = arguments.iterator();
    while (rest.hasNext()) {
      String argument = rest.next();
      if (argument.equals("--")) {
        rest.forEachRemaining(options.operands::add);
      } else if (argument.startsWith("--")) {
        options.readLong(argument, rest);
      } else if (argument.startsWith("-") && argument.length() > 1) {
        options.readCluster(argument, rest);
      } else {
        options.operands.add(argument);
      }
    }
    return options;
  }

  private void declare(String declaration) {
    boolean takesValue = declaration.endsWith("=");
    String[] names = declaration.replace("=", "").split("\\|", -1);
    for (String name : names) {
      declared.put((name.length() == 1 ? "-" : "--") + name, new Declared(names[0], takesValue));
    }
  }

  private void readLong(String argument, Iterator<String> rest) throws NotCovered {
    int equals = argument.indexOf('=');
    Declared option = find(equals < 0 ? argument : argument.substring(0, equals));
    if (equals < 0) {
      given.add(new Option(option.name(), option.takesValue() ? next(argument, rest) : ""));
    } else if (option.takesValue()) {
      given.add(new Option(option.name(), argument.substring(equals + 1)));
    } else {
      throw new NotCovered(argument + " gives a value to a switch");
    }
  }

  private void readCluster(String argument, Iterator<String> rest) throws NotCovered {
    for (int i = 1; i < argument.length(); i++) {
      Declared option = find("-" + argument.charAt(i));
      if (option.takesValue()) {
        boolean attached = i + 1 < argument.length();
        given.add(
            new Option(option.name(), attached ? argument.substring(i + 1) : next(argument, rest)));
        return;
      }
      given.add(new Option(option.name(), ""));
    }
  }

  private Declared find(String spelling) throws NotCovered {
    Declared option = declared.get(spelling);
    if (option == null) {
      throw new NotCovered("the option " + spelling + " is not covered");
    }
    return option;
  }

  private static String next(String argument, Iterator<String> rest) throws NotCovered {
    if (!rest.hasNext()) {
      throw new NotCovered(argument + " lacks its value");
    }
    return rest.next();
  }

  /** Every option, in the order given. */
  List<Option> given() {
    return List.copyOf(given);
  }

  boolean has(String name) {
    return value(name).isPresent();
  }

  /** The value of each occurrence of an option. */
  List<String> values(String name) {
    List<String> values = new ArrayList<>();
    for (Option option : given) {
      if (option.name().equals(name)) {
        values.add(option.value());
      }
    }
    return values;
  }

  /** An option's value. As in BART, the last occurrence wins. */
  Optional<String> value(String name) {
    List<String> values = values(name);
    return values.isEmpty() ? Optional.empty() : Optional.of(values.getLast());
  }

  int integer(String name, int otherwise) throws NotCovered {
    int result = otherwise;
    for (String value : values(name)) {
      result = parseInteger(value);
    }
    return result;
  }

  float real(String name, float otherwise) throws NotCovered {
    float result = otherwise;
    for (String value : values(name)) {
      result = parseReal(value);
    }
    return result;
  }

  /** Three sizes of at least 1, given as {@code x:y:z} or as one for all. */
  Shape sizes(String name, long otherwise) throws NotCovered {
    String[] fields = value(name).orElse(Long.toString(otherwise)).split(":", -1);
    long[] sizes = new long[3];
    for (int axis = 0; axis < sizes.length; axis++) {
      sizes[axis] = parseInteger(fields[axis % fields.length]);
      if (sizes[axis] < 1 || sizes[axis] > 1 << 16 || (fields.length != 1 && fields.length != 3)) {
        throw new NotCovered("-" + name + " does not give three sizes");
      }
    }
    return Shape.of(sizes);
  }

  /** The arguments that are not options, which must number from {@code least} to {@code most}. */
  List<String> operands(int least, int most) throws NotCovered {
    if (operands.size() < least || operands.size() > most) {
      throw new NotCovered(operands.size() + " operands are not covered");
    }
    return List.copyOf(operands);
  }

  /** Reads a whole number, such as one field of {@code W:7:0:.001}. */
  static int parseInteger(String text) throws NotCovered {
    try {
      return Integer.parseInt(text);
    } catch (NumberFormatException e) {
      throw new NotCovered("'" + text + "' is not a whole number");
    }
  }

  /** Reads a plain decimal number, in single precision as BART does. */
  static float parseReal(String text) throws NotCovered {
    // Java alone would also take "1f" and "1d", which BART refuses.
    if (!DECIMAL.matcher(text).matches()) {
      throw new NotCovered("'" + text + "' is not a decimal number");
    }
    return Float.parseFloat(text);
  }
}
