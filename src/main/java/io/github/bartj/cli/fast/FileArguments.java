package io.github.bartj.cli.fast;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.internal.CommandDescription;
import io.github.bartj.internal.CommandDescription.Argument;
import io.github.bartj.internal.CommandDescription.Field;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Lets BART's commands take names that end in an extension. {@code .cfl} and {@code .hdr} are
 * dropped, and a file of any other known format is opened as an array.
 */
public final class FileArguments implements AutoCloseable {
  /** Arguments that BART declares as arrays although they are other files. */
  private static final Set<String> NOT_ARRAYS = Set.of("output prefix", "dat file");

  private final List<String> words = new ArrayList<>();
  private final List<ComplexArray> inputs = new ArrayList<>();
  private final List<Path> outputs = new ArrayList<>();

  /** Takes a command line that starts with the command's name. */
  public FileArguments(List<String> line) throws IOException {
    try {
      if (needsTranslation(line)) {
        translate(line);
        return;
      }
    } catch (NotCovered | BartException unparsed) {
      // BART will say what is wrong with the command line.
      close();
      words.clear();
      inputs.clear();
      outputs.clear();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
    words.addAll(line);
  }

  public List<String> words() {
    return words;
  }

  public ComplexArray[] inputs() {
    return inputs.toArray(new ComplexArray[0]);
  }

  public boolean hasArrays() {
    return !inputs.isEmpty() || !outputs.isEmpty();
  }

  public void write(Bart.Result result) throws IOException {
    for (int i = 0; i < outputs.size(); i++) {
      ArrayFiles.write(outputs.get(i), result.output(i));
    }
  }

  private static boolean needsTranslation(List<String> line) {
    for (String word : line) {
      if (hasExtension(word)) {
        return !line.getFirst().startsWith("-");
      }
    }
    return false;
  }

  private static boolean hasExtension(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    for (String extension : ArrayFiles.extensions()) {
      if (lower.endsWith(extension) && !extension.equals(".ra")) {
        return true;
      }
    }
    return false;
  }

  private void translate(List<String> line) throws NotCovered, IOException {
    CommandDescription command;
    try (Bart.Result described = Bart.run(List.of(line.getFirst(), "--interface"))) {
      command = CommandDescription.parse(described.text());
    }
    Map<String, CommandDescription.Option> known = new HashMap<>();
    List<String> declarations = new ArrayList<>();
    for (CommandDescription.Option option : command.options()) {
      known.put(option.key(), option);
      declarations.add(option.key() + "|" + option.longName() + (option.takesValue() ? "=" : ""));
    }
    BartOptions parsed =
        BartOptions.parse(line.subList(1, line.size()), declarations.toArray(new String[0]));

    words.add(command.name());
    for (BartOptions.Option given : parsed.given()) {
      CommandDescription.Option option = Objects.requireNonNull(known.get(given.name()));
      words.add(option.spelling());
      if (option.takesValue()) {
        words.add(translate(given.value(), option.type()));
      }
    }
    words.add("--");
    List<String> operands = parsed.operands(0, Integer.MAX_VALUE);
    List<Field> fields = assign(command.arguments(), operands.size());
    // The output of join is declared as an input too, for the sake of -a.
    boolean joins = command.name().equals("join") && !parsed.has("a");
    for (int i = 0; i < operands.size(); i++) {
      Field field = fields.get(i);
      String type = joins && i == operands.size() - 1 ? "OUTFILE" : field.type();
      words.add(
          NOT_ARRAYS.contains(field.name()) ? operands.get(i) : translate(operands.get(i), type));
    }
  }

  /**
   * Gives each operand its field. Those beyond the required ones go to the first that want them.
   */
  private static List<Field> assign(List<Argument> arguments, int count) throws NotCovered {
    int spare = count;
    for (Argument argument : arguments) {
      spare -= argument.required() ? argument.fields().size() : 0;
    }
    List<Field> fields = new ArrayList<>();
    for (Argument argument : arguments) {
      int size = argument.fields().size();
      int extra = argument.repeated() ? spare / size : argument.required() ? 0 : Math.min(spare, 1);
      spare -= extra * size;
      for (int group = argument.required() ? -1 : 0; group < extra; group++) {
        fields.addAll(argument.fields());
      }
    }
    if (fields.size() != count) {
      throw new NotCovered("the number of operands is wrong");
    }
    return fields;
  }

  private String translate(String name, String type) throws IOException {
    if (!type.endsWith("FILE") || !hasExtension(name)) {
      return name;
    }
    Path file = Path.of(name);
    if (!type.equals("OUTFILE") && !Files.exists(file) && Files.exists(Path.of(name + ".hdr"))) {
      return name;
    }
    if (name.endsWith(".cfl") || name.endsWith(".hdr")) {
      return name.substring(0, name.lastIndexOf('.'));
    }
    return switch (type) {
      case "INFILE" -> {
        inputs.add(ArrayFiles.open(file, ""));
        MappedFile.stream(inputs.getLast());
        yield "{}";
      }
      case "OUTFILE" -> {
        ArrayFiles.requireWritable(file);
        outputs.add(file);
        yield "{out}";
      }
      default -> throw new IOException(name + ": this command needs a .cfl file here");
    };
  }

  @Override
  public void close() {
    inputs.forEach(ComplexArray::close);
  }
}
