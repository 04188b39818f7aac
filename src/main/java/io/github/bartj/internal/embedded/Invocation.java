package io.github.bartj.internal.embedded;

import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.View;
import java.util.List;

/**
 * A command line and its arrays in memory.
 *
 * @param words what follows {@code bart}, with {@link #inputName} and {@link #outputName} for the
 *     arrays
 * @param inputs contiguous views, which the caller keeps open
 * @param outputs how many outputs the words name
 * @param lendInputs whether the command is known not to write to its inputs, and needs no copies
 */
public record Invocation(List<String> words, List<View> inputs, int outputs, boolean lendInputs) {
  public Invocation {
    for (String word : words) {
      if (word.indexOf('\0') >= 0) {
        throw new IllegalArgumentException("an argument of BART cannot hold a zero character");
      }
    }
  }

  /** The words, joined as the core reads them. */
  String packedWords() {
    return String.join("\0", words);
  }

  /** Throws in a rehearsal, since only running a command shows what it allocates. */
  public void requireInEarnest() {
    if (!words.contains("--interface")) {
      Ledger.requireInEarnest("`" + String.join(" ", words) + "` runs in BART");
    }
  }

  public static Invocation onFiles(List<String> words) {
    return new Invocation(words, List.of(), 0, false);
  }

  public static String inputName(int index) {
    return "{input " + index + "}.mem";
  }

  public static String outputName(int index) {
    return "{output " + index + "}.mem";
  }
}
