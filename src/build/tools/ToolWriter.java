import io.github.bartj.internal.CommandDescription;
import io.github.bartj.internal.CommandDescription.Argument;
import io.github.bartj.internal.CommandDescription.Field;
import io.github.bartj.internal.CommandDescription.Option;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes one command's builder, and its factory method in Tools. */
final class ToolWriter {
  private static final Map<String, String> RESULT_TYPES =
      Map.of(
          "scientific", "double",
          "variance", "double",
          "values", "double[]",
          "complex", "Complex",
          "shape", "Shape",
          "text", "String");

  private record Output(String name, int position, boolean required) {}

  private final CommandDescription command;
  private final Names names;
  private final String type;
  private final Source source = new Source();
  private final List<Parameter> required = new ArrayList<>();
  private final List<String> construction = new ArrayList<>();
  private final List<Output> outputs = new ArrayList<>();

  ToolWriter(CommandDescription command, Names names) {
    this.command = command;
    this.names = names;
    this.type = Names.capitalised(command.name()) + "Tool";
  }

  void write(Path folder, Source tools) throws IOException {
    construction.add("super(\"%s\", %d);".formatted(command.name(), command.arguments().size()));
    for (int position = 0; position < command.arguments().size(); position++) {
      addArgument(position, command.arguments().get(position));
    }
    required.sort(Comparator.comparingInt(Parameter::rank));
    String signature = Parameter.signature(required);
    source.add(
        "Made by {@link Tools}.", type + "(" + signature + ")", String.join("\n", construction));
    command.options().forEach(this::addOption);
    addRuns();

    String help = Source.escape(command.help());
    String javadoc =
        "{@code bart %s}: %s"
            .formatted(command.name(), help.contains("\n") ? "\n<pre>" + help + "</pre>" : help);
    source.write(folder, type, javadoc, "public final class %s extends Tool<%1$s>".formatted(type));

    String summary = help.replace('\n', ' ').split("(?<=\\.) ", 2)[0];
    String factory = "public static " + type + " " + command.name();
    String call = "return new %s(%s);".formatted(type, Parameter.names(required));
    tools.add(summary, factory + "(" + signature + ")", call);
    if (signature.matches(".*Complex \\w+")) {
      tools.add(
          summary,
          factory + "(" + signature.replace("Complex ", "double ") + ")",
          call.replaceAll("(\\w+)\\);", "new Complex($1, 0));"));
    }
  }

  private void addArgument(int position, Argument argument) {
    Field first = argument.fields().getFirst();
    Names.Entry entry =
        names.take(command.name(), "#" + position).orElse(new Names.Entry(nameOf(first), ""));
    String kind = entry.type().isEmpty() ? typeOf(first) : entry.type();
    if (kind.equals("either")) {
      outputs.add(new Output(entry.name(), position, true));
      addRunAgainst(position);
    } else if (kind.equals("OUTFILE") || kind.equals("out")) {
      // Where all outputs are optional, the first is still the point of the command.
      outputs.add(new Output(entry.name(), position, argument.required() || outputs.isEmpty()));
    } else if (kind.equals("count")) {
      construction.add("argument(%d, sizes.length);".formatted(position));
    } else if (argument.fields().size() > 1) {
      List<Parameter> group =
          argument.fields().stream().map(f -> Parameter.of(typeOf(f), nameOf(f))).toList();
      addSetter(
          "Adds the values for one axis. Call it once for each.", entry.name(), position, group);
    } else {
      // A list of sizes is called "dim" too.
      Parameter parameter =
          argument.repeated()
              ? Parameter.of(first.type(), entry.name()).repeated()
              : Parameter.of(kind, entry.name());
      boolean secondList = required.stream().anyMatch(p -> p.rank() == 2) && argument.repeated();
      if (argument.required() && !secondList) {
        required.add(parameter);
        construction.add("argument(%d, %s);".formatted(position, parameter.expression()));
      } else {
        String javadoc = "Gives the argument <i>" + Source.escape(first.name()) + "</i>.";
        addSetter(javadoc, entry.name(), position, List.of(parameter));
      }
    }
  }

  private void addSetter(String javadoc, String name, int position, List<Parameter> parameters) {
    String values =
        parameters.stream().map(Parameter::expression).collect(Collectors.joining(", "));
    source.add(
        javadoc,
        "public %s %s(%s)".formatted(type, name, Parameter.signature(parameters)),
        "return argument(%d, %s);".formatted(position, values));
  }

  private static String typeOf(Field field) {
    return field.name().matches("dim[12]?|dimension") ? "axis" : field.type();
  }

  private static String nameOf(Field field) {
    return switch (field.name()) {
      case "bitmask", "flags" -> "axes";
      case "dim", "dim1", "dim2", "dimension" -> field.name().replaceAll("dim[a-z]*", "axis");
      case "pos" -> "position";
      case "kern" -> "size";
      default -> Names.camelCase(field.name());
    };
  }

  private void addOption(Option option) {
    Optional<Names.Entry> entry = names.take(command.name(), option.key());
    boolean hidden = option.help().startsWith("(") && option.help().endsWith(")");
    if (entry.map(e -> e.name().equals("-")).orElse(hidden)) {
      return;
    }
    if (entry.isEmpty() && option.longName().isEmpty()) {
      throw new IllegalStateException(
          "names.txt has no name for " + command.name() + " " + option.spelling());
    }
    String name = entry.map(Names.Entry::name).orElseGet(() -> Names.camelCase(option.longName()));
    String kind = entry.map(Names.Entry::type).filter(t -> !t.isEmpty()).orElse(option.type());
    String javadoc = "{@code %s}: %s".formatted(option.spelling(), Source.escape(option.help()));
    String method = "public " + type + " " + name;
    String set = "return set(\"" + option.spelling() + "\"";
    if (kind.equals("OUTFILE")) {
      List<Output> all = new ArrayList<>(outputs.stream().filter(Output::required).toList());
      all.add(new Output(name, -1, false));
      addRunWith(all, option.spelling(), javadoc);
    } else if (!option.takesValue()) {
      source.add(javadoc, method + "()", set + ");");
    } else {
      Parameter value = Parameter.of(kind, kind.equals("ULONG") ? "axes" : "value");
      String signature = "(" + Parameter.signature(List.of(value)) + ")";
      source.add(javadoc, method + signature, set + ", " + value.expression() + ");");
      if (kind.equals("VEC3") && name.matches("(kernel|calibration|block)Size")) {
        source.add(javadoc, method + "(long size)", "return " + name + "(size, size, size);");
      }
    }
  }

  private void addRuns() {
    List<Output> always = outputs.stream().filter(Output::required).toList();
    String call = call(always, "");
    Optional<String> kind = names.take(command.name(), "returns").map(Names.Entry::name);
    if (kind.isPresent()) {
      String body = "return Results.%s(%s, runner);".formatted(kind.get(), call);
      addRun("Runs the command and returns its answer.", RESULT_TYPES.get(kind.get()), "run", body);
    } else if (always.isEmpty()) {
      addRun("Runs the command.", "void", "run", call + ".on(runner).close();");
    } else if (always.size() == 1) {
      String javadoc = "Runs the command and returns a new array, for the caller to close.";
      addRun(javadoc, "ComplexArray", "run", "return " + call + ".on(runner).output();");
    } else {
      addRecord("Outputs", "run", always, "", "Runs the command.");
    }
    for (int count = always.size() + 1; count <= outputs.size(); count++) {
      addRunWith(
          outputs.subList(0, count), "", "Runs the command, asking for more of its outputs.");
    }
  }

  private void addRunAgainst(int position) {
    String javadoc = "Trains or evaluates, with a reference in place of the output.";
    String declaration = "public String runAgainst(ComplexArray reference";
    source.add(
        javadoc + " Returns what is printed.",
        declaration + ")",
        "return runAgainst(reference, ROUTER);");
    source.add(
        "Like {@link #runAgainst(ComplexArray)}, on a runner such as {@code Bart.isolated()}.",
        declaration + ", CommandRunner runner)",
        "return Results.text(callWith(%d, reference), runner);".formatted(position));
  }

  private void addRunWith(List<Output> wanted, String option, String javadoc) {
    String record = "With" + Names.capitalised(wanted.getLast().name());
    addRecord(record, "run" + record, wanted, option, javadoc);
  }

  private void addRecord(
      String record, String method, List<Output> wanted, String option, String javadoc) {
    List<String> components = new ArrayList<>();
    List<String> values = new ArrayList<>();
    StringBuilder close = new StringBuilder("@Override\npublic void close() {\n");
    for (int i = 0; i < wanted.size(); i++) {
      components.add("ComplexArray " + wanted.get(i).name());
      // An option stands before the other arguments, so its output is the first.
      values.add("result.output(" + (option.isEmpty() ? i : (i + 1) % wanted.size()) + ")");
      close.append("  ").append(wanted.get(i).name()).append(".close();\n");
    }
    source.add(
        "What {@link #" + method + "()} returns. Closing it closes the arrays.",
        "public record %s(%s) implements AutoCloseable"
            .formatted(record, String.join(", ", components)),
        close + "}");
    addRun(
        javadoc,
        record,
        method,
        "Bart.Result result = %s.on(runner);\nreturn new %s(%s);"
            .formatted(call(wanted, option), record, String.join(", ", values)));
  }

  private void addRun(String javadoc, String result, String method, String body) {
    String declaration = "public " + result + " " + method;
    String prefix = result.equals("void") ? "" : "return ";
    source.add(javadoc, declaration + "()", prefix + method + "(ROUTER);");
    source.add(
        "Like {@link #" + method + "()}, on a runner such as {@code Bart.isolated()}.",
        declaration + "(CommandRunner runner)",
        body);
  }

  private static String call(List<Output> wanted, String option) {
    return wanted.stream()
        .filter(output -> output.position() >= 0)
        .map(output -> ", " + output.position())
        .collect(Collectors.joining("", "call(\"" + option + "\"", ")"));
  }
}
