import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How one of BART's values appears in Java.
 *
 * @param types one Java type, or one per component of a short vector
 * @param names the matching parameter names
 * @param template the expression that gives BART's word, with %s for the names
 */
record Parameter(List<String> types, List<String> names, String template) {
  /** The type is BART's, or one of those that names.txt allows. */
  static Parameter of(String type, String name) {
    return switch (type) {
      case "INT", "PINT", "UINT" -> one("int", name, "%s");
      case "LONG", "ULLONG", "long" -> one("long", name, "%s");
      case "FLOAT", "DOUBLE" -> one("double", name, "%s");
      case "CFL" -> one("Complex", name, "%s");
      case "STRING", "SPECIAL", "SUBOPT" -> one("String", name, "%s");
      case "INFILE" -> one("ComplexArray", name, "%s");
      case "INOUTFILE", "path" -> one("Path", name, "%s");
      case "regularizer" -> one("Regularizer", name, "%s");
      case "axis" -> one("Axis", name, "%s.index()");
      case "ULONG", "axes" -> one("Axis[]", name, "Axis.mask(%s)");
      case "VECN" -> one("long[]", name, "vector(%s)");
      case "FLOAT_VECN", "DOUBLE_VECN" -> one("double[]", name, "vector(%s)");
      case "VEC2" -> vector("long", "first", "second");
      case "VEC3" -> vector("long", "x", "y", "z");
      case "FLOAT_VEC2" -> vector("double", "first", "second");
      case "FLOAT_VEC3", "DOUBLE_VEC3" -> vector("double", "first", "second", "third");
      default -> throw new IllegalArgumentException("BART's type " + type + " is unknown");
    };
  }

  private static Parameter one(String type, String name, String template) {
    return new Parameter(List.of(type), List.of(name), template);
  }

  private static Parameter vector(String type, String... names) {
    return new Parameter(Stream.of(names).map(_ -> type).toList(), List.of(names), "vector(%s)");
  }

  /** Any number of these values, each a word of its own. */
  Parameter repeated() {
    return one(types.getFirst() + "[]", names.getFirst(), "each(%s)");
  }

  /** Arrays come first in a signature, and a list last, where it can have variable arity. */
  int rank() {
    return types.getFirst().equals("ComplexArray") ? 0 : types.getFirst().endsWith("[]") ? 2 : 1;
  }

  String expression() {
    return template.formatted(String.join(", ", names));
  }

  static String signature(List<Parameter> parameters) {
    StringBuilder text = new StringBuilder();
    for (Parameter parameter : parameters) {
      for (int i = 0; i < parameter.names.size(); i++) {
        text.append(text.isEmpty() ? "" : ", ");
        text.append(parameter.types.get(i)).append(' ').append(parameter.names.get(i));
      }
    }
    return text.toString().replaceAll("\\[\\]( \\w+)$", "...$1");
  }

  static String names(List<Parameter> parameters) {
    return parameters.stream().flatMap(p -> p.names.stream()).collect(Collectors.joining(", "));
  }
}
