package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.cli.support.Slices;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.internal.memory.View;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The operands of one run of a fast path: placeholders for arrays, and BART's names for files. */
public final class NamedArrays implements Operands, AutoCloseable {
  private static final List<String> ONLY_BART_READS = List.of(".fifo", ".mem", ".shm", ".coo");

  private final List<String> arguments = new ArrayList<>();
  private final Map<String, ComplexArray> given = new HashMap<>();
  private final List<String> wanted = new ArrayList<>();
  private final Map<String, ComplexArray> results = new LinkedHashMap<>();
  private final List<ComplexArray> lent = new ArrayList<>();

  /** Where the caller's arrays lie, and its results will. */
  private final Device home;

  private Device workplace = Device.cpu();

  public NamedArrays(List<String> words, ComplexArray[] inputs) throws NotCovered {
    home = inputs.length == 0 ? Device.cpu() : inputs[0].device();
    for (ComplexArray input : inputs) {
      View.of(inputs[0]).buffer().requireSameDevice(View.of(input).buffer());
    }
    for (String word : words) {
      // Numbered placeholders stay apart however options and operands are ordered.
      if (word.endsWith("{}")) {
        if (given.size() == inputs.length) {
          throw new NotCovered("there are more placeholders than inputs");
        }
        String name = "{" + given.size() + "}";
        given.put(name, inputs[given.size()]);
        arguments.add(word.replace("{}", name));
      } else if (word.endsWith("{out}")) {
        wanted.add("{out" + wanted.size() + "}");
        arguments.add(word.replace("{out}", wanted.getLast()));
      } else {
        // Declining now spares a computation whose result could not be written.
        requirePlainFile(word);
        arguments.add(word);
      }
    }
    if (given.size() != inputs.length) {
      throw new NotCovered("there are more inputs than placeholders");
    }
  }

  public List<String> arguments() {
    return List.copyOf(arguments);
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
    ComplexArray array = given.get(name);
    try (ComplexArray source = array != null ? array.contiguous() : ArrayFiles.map(file(name))) {
      if (array == null) {
        MappedFile.stream(source);
      }
      Axis last = Axis.of(source.shape().rank() - 1);
      lent.add(
          (last.index() > Axis.MAPS.index() ? Slices.cut(source, last) : source).to(workplace));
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

  /** Writes the results that are files, and hands over those of the {@code {out}} placeholders. */
  public List<ComplexArray> deliver() throws NotCovered, IOException {
    for (Map.Entry<String, ComplexArray> result : results.entrySet()) {
      if (!wanted.contains(result.getKey())) {
        ArrayFiles.write(file(result.getKey()), result.getValue());
      }
    }
    List<ComplexArray> outputs = new ArrayList<>();
    for (String name : wanted) {
      ComplexArray result = results.get(name);
      if (result == null) {
        throw new IllegalArgumentException("{out} stands where the command has no output");
      }
      outputs.add(result.to(home));
    }
    return outputs;
  }

  private Path file(String name) throws NotCovered {
    if (given.containsKey(name) || wanted.contains(name)) {
      throw new IllegalArgumentException("{} stands for an input, and {out} for an output");
    }
    requirePlainFile(name);
    return Path.of(name.endsWith(".ra") ? name : name + ".cfl");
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
