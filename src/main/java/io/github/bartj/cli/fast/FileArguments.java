package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.internal.CommandDescription;
import io.github.bartj.internal.CommandDescription.Argument;
import io.github.bartj.internal.CommandDescription.Field;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.OutputFiles;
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
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lets BART's commands take names that end in an extension. {@code .cfl} and {@code .hdr} are
 * dropped, and a file of any other known format is opened as an array.
 */
public final class FileArguments implements AutoCloseable {
  /** Arguments that BART declares as arrays although they are other files. */
  private static final Set<String> NOT_ARRAYS = Set.of("output prefix", "dat file");

  /** A pipe, or a name with an extension, which may give BART another kind of file. */
  private static final Pattern OTHER_KIND = Pattern.compile("(?s)-|.*\\.[A-Za-z]+");

  private final List<String> words = new ArrayList<>();
  private final List<ComplexArray> inputs = new ArrayList<>();
  private final List<ArrayFiles.Entry> images = new ArrayList<>();
  private final List<String> line;

  /** By their places among the words: the outputs that we write, and the pairs that BART could. */
  private final SortedMap<Integer, Path> outputs = new TreeMap<>();

  private final Map<Integer, Path> pairs = new HashMap<>();

  /** Takes a command line that starts with the command's name. */
  public FileArguments(List<String> line) throws IOException {
    this.line = line;
    try {
      if (needsTranslation(line)) {
        translate();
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
    try (OutputFiles files = new OutputFiles().command(line)) {
      int next = 0;
      for (Path file : outputs.values()) {
        ComplexArray output = result.output(next++);
        files.write(file, output, geometryOf(output.shape()));
      }
      files.commit();
    }
  }

  /** That of the first input with the same voxels. Its time step goes with its frames. */
  private @Nullable Geometry geometryOf(Shape output) {
    for (ArrayFiles.Entry input : images) {
      if (input.geometry().isPresent() && voxels(input.shape()).equals(voxels(output))) {
        boolean framesStay =
            output.size(Axis.COIL) > 1 || output.elements() == input.shape().elements();
        return framesStay ? input.geometry().get() : input.geometry().get().withTimeStep(0);
      }
    }
    return null;
  }

  private static Shape voxels(Shape shape) {
    return shape.only(Axis.READ, Axis.PHASE1, Axis.PHASE2, Axis.SLICE);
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

  private void translate() throws NotCovered, IOException {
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
    boolean adds = command.name().equals("fmac") && parsed.has("A");
    for (int i = 0; i < operands.size(); i++) {
      Field field = fields.get(i);
      boolean last = i == operands.size() - 1;
      String type = last && joins ? "OUTFILE" : last && adds ? "INOUTFILE" : field.type();
      words.add(
          NOT_ARRAYS.contains(field.name()) ? operands.get(i) : translate(operands.get(i), type));
    }
    // BART would replace its own outputs before ours were known to be whole.
    if (!outputs.isEmpty()) {
      for (Map.Entry<Integer, Path> pair : pairs.entrySet()) {
        ArrayFiles.requireWritable(pair.getValue());
        words.set(pair.getKey(), "{out}");
      }
      outputs.putAll(pairs);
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
    if (type.equals("OUTFILE") && !hasExtension(name) && !OTHER_KIND.matcher(name).matches()) {
      pairs.put(words.size(), CflPair.ofStem(name).data());
    }
    if (!type.endsWith("FILE") || !hasExtension(name)) {
      return name;
    }
    Path file = Path.of(name);
    if (!type.equals("OUTFILE") && !Files.exists(file) && CflPair.isStem(file)) {
      return name;
    }
    if (CflPair.hasExtension(file)) {
      CflPair pair = type.equals("INFILE") ? CflPair.toRead(file) : CflPair.toWrite(file);
      if (pair.hasBartsNames()) {
        if (type.equals("OUTFILE")) {
          pairs.put(words.size(), file);
        }
        return CflPair.stem(file);
      }
    }
    return switch (type) {
      case "INFILE" -> {
        images.add(ArrayFiles.find(file, ""));
        inputs.add(ArrayFiles.open(file, ""));
        MappedFile.stream(inputs.getLast());
        yield "{}";
      }
      case "OUTFILE" -> {
        ArrayFiles.requireWritable(file);
        outputs.put(words.size(), file);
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
