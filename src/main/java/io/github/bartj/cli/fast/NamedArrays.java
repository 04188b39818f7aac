package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.support.Slices;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.embedded.Words;
import io.github.bartj.internal.files.CflPair;
import io.github.bartj.internal.memory.Contents;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.OutputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operands of one run of a fast path: placeholders for arrays, and BART's names for files. */
public final class NamedArrays implements Operands, AutoCloseable {
  private static final List<String> ONLY_BART_READS = List.of(".fifo", ".mem", ".shm");

  /** A kind of file that BART copies from and to memory for us. */
  private static final String COPIED = ".coo";

  private final Words words;
  private final Messages messages;
  private final Log log;
  private final Map<String, ComplexArray> given = new HashMap<>();
  private final List<String> wanted = new ArrayList<>();
  private final Map<String, ComplexArray> results = new LinkedHashMap<>();
  private final List<ComplexArray> lent = new ArrayList<>();

  /** Where the caller's arrays lie, and its results will. */
  private final Device home;

  private Device workplace = Device.cpu();
  private @Nullable Axis sliced;
  private long slice;

  public NamedArrays(Words words, ComplexArray[] inputs, Messages messages) throws NotCovered {
    this.words = words;
    this.messages = messages;
    log = new Log(messages::line);
    home = inputs.length == 0 ? Device.cpu() : inputs[0].device();
    for (ComplexArray input : inputs) {
      View.of(inputs[0]).buffer().requireSameDevice(View.of(input).buffer());
    }
    if (words.inputs() != inputs.length) {
      throw new NotCovered("the inputs and their placeholders differ in number");
    }
    for (int i = 0; i < inputs.length; i++) {
      given.put(Invocation.inputName(i), inputs[i]);
    }
    for (int i = 0; i < words.outputs(); i++) {
      wanted.add(Invocation.outputName(i));
    }
    for (String word : words.arguments()) {
      // Declining now spares a computation whose result could not be written.
      if (Stream.concat(given.keySet().stream(), wanted.stream()).noneMatch(word::endsWith)) {
        requirePlainFile(word);
      }
    }
  }

  /** Runs the command, writes its files, and hands over the arrays of the {@code {out}}. */
  public List<ComplexArray> run(FastPath path) throws NotCovered, IOException {
    path.run(words.arguments(), this);
    return deliver();
  }

  @Override
  public Log log() {
    return log;
  }

  @Override
  public void progress(double fraction) {
    Cancellation.report(words.command(), messages::progress, fraction);
  }

  @Override
  public void allowDevice(boolean gpu) {
    workplace = home.isHost() ? Device.getDefault() : home;
    if (gpu && workplace.isHost()) {
      workplace = Device.cuda(0);
    }
  }

  @Override
  public ComplexArray input(String name) throws NotCovered, IOException {
    if (name.endsWith(COPIED)) {
      try (Bart.Result copy = Bart.run(List.of("copy", "--", name, "{out}"))) {
        lent.add(copy.output().to(workplace));
      }
      return lent.getLast();
    }
    ComplexArray array = given.get(name);
    try (ComplexArray source = array != null ? array.contiguous() : ArrayFiles.map(file(name))) {
      if (array == null) {
        MappedFile.stream(source);
      }
      lent.add(cutForEstimate(source).to(workplace));
    }
    return lent.getLast();
  }

  @Override
  public void requireWritable(List<String> outputs) throws NotCovered, IOException {
    for (String name : outputs) {
      if (!wanted.contains(name)) {
        ArrayFiles.requireWritable(file(name));
      }
    }
  }

  @Override
  public void output(String name, ComplexArray result) {
    ComplexArray replaced = results.put(name, result);
    if (replaced != null) {
      replaced.close();
    }
  }

  private List<ComplexArray> deliver() throws NotCovered, IOException {
    if (!results.keySet().containsAll(wanted)) {
      throw new IllegalArgumentException("{out} stands where the command has no output");
    }
    try (OutputFiles files = new OutputFiles().command(words.resolved())) {
      for (Map.Entry<String, ComplexArray> result : results.entrySet()) {
        if (result.getKey().endsWith(COPIED)) {
          Bart.run(List.of("copy", "--", "{}", result.getKey()), result.getValue()).close();
        } else if (!wanted.contains(result.getKey())) {
          files.write(file(result.getKey()), result.getValue());
        }
      }
      files.commit();
    }
    List<ComplexArray> outputs = new ArrayList<>();
    for (String name : wanted) {
      outputs.add(Objects.requireNonNull(results.get(name)).to(home));
    }
    return outputs;
  }

  /**
   * An estimate may ask for one slice. The first input that has slices gives their axis, and the
   * first of them that holds data is taken. Echoes are no slices: a basis or a model joins them.
   */
  private ComplexArray cutForEstimate(ComplexArray input) {
    Axis axis = sliced == null ? Axis.of(input.shape().rank() - 1) : sliced;
    if (axis.index() <= Axis.COEFFICIENT.index()
        || input.size(axis) == 1
        || !Slices.takesFirstOf(input.size(axis))) {
      return input;
    }
    while (sliced == null
        && slice + 1 < input.size(axis)
        && Contents.areZero(input.slice(axis, slice))) {
      slice++;
    }
    sliced = axis;
    return input.slice(axis, Math.min(slice, input.size(axis) - 1));
  }

  private Path file(String name) throws NotCovered {
    if (given.containsKey(name) || wanted.contains(name)) {
      throw new IllegalArgumentException("{} stands for an input, and {out} for an output");
    }
    requirePlainFile(name);
    return name.endsWith(".ra") ? Path.of(name) : CflPair.ofStem(name).data();
  }

  private static void requirePlainFile(String name) throws NotCovered {
    int dot = name.lastIndexOf('.');
    if (name.equals("-") || (dot >= 0 && ONLY_BART_READS.contains(name.substring(dot)))) {
      throw new NotCovered("only BART has the kind of file that " + name + " names");
    }
  }

  @Override
  public void close() {
    lent.forEach(ComplexArray::close);
    results.values().forEach(ComplexArray::close);
  }
}
