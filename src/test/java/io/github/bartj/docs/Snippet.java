package io.github.bartj.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A fenced block of a page of the manual.
 *
 * @param runs false if the line before it is the comment {@code <!-- not run -->}
 */
record Snippet(String place, String language, String text, boolean runs) {
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)(<!-- not run[^\n]*-->\\s*)?^ *```(\\w*)\n(.*?)^ *```$");

  static List<Snippet> of(Path page) throws IOException {
    String text = Files.readString(page);
    List<Snippet> snippets = new ArrayList<>();
    for (Matcher block = BLOCK.matcher(text); block.find(); ) {
      String place = page.getFileName() + ":" + text.substring(0, block.start(3)).lines().count();
      snippets.add(new Snippet(place, block.group(2), block.group(3), block.group(1) == null));
    }
    return snippets;
  }
}
