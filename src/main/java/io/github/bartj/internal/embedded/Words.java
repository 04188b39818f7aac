package io.github.bartj.internal.embedded;

import java.util.ArrayList;
import java.util.List;

/** A command's words, with names in place of its placeholders. */
public record Words(List<String> resolved, int inputs, int outputs) {
  private static final String INPUT = "{}";
  private static final String OUTPUT = "{out}";

  /** Splits a line at white space, except inside single or double quotes. */
  public static List<String> split(String line) {
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < line.length()) {
      if (Character.isWhitespace(line.charAt(at))) {
        at++;
        continue;
      }
      StringBuilder word = new StringBuilder();
      while (at < line.length() && !Character.isWhitespace(line.charAt(at))) {
        char next = line.charAt(at++);
        if (next != '"' && next != '\'') {
          word.append(next);
          continue;
        }
        int end = line.indexOf(next, at);
        if (end < 0) {
          throw new IllegalArgumentException("a " + next + " is not closed in: " + line);
        }
        word.append(line, at, end);
        at = end + 1;
      }
      words.add(word.toString());
    }
    return words;
  }

  /** A line copied from a script may still begin with {@code bart}. */
  public static Words resolve(List<String> words) {
    List<String> resolved = new ArrayList<>();
    int inputs = 0;
    int outputs = 0;
    int first = !words.isEmpty() && words.getFirst().equals("bart") ? 1 : 0;
    for (String word : words.subList(first, words.size())) {
      if (ends(word, INPUT)) {
        resolved.add(without(word, INPUT) + Invocation.inputName(inputs++));
      } else if (ends(word, OUTPUT)) {
        resolved.add(without(word, OUTPUT) + Invocation.outputName(outputs++));
      } else {
        resolved.add(word);
      }
    }
    if (resolved.isEmpty()) {
      throw new IllegalArgumentException("the command line is empty");
    }
    return new Words(resolved, inputs, outputs);
  }

  public String command() {
    return resolved.getFirst();
  }

  /** What follows the command's name. */
  public List<String> arguments() {
    return resolved.subList(1, resolved.size());
  }

  private static boolean ends(String word, String placeholder) {
    return word.equals(placeholder) || (word.startsWith("-") && word.endsWith(placeholder));
  }

  private static String without(String word, String placeholder) {
    return word.substring(0, word.length() - placeholder.length());
  }
}
