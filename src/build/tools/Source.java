import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The text of one generated class. */
final class Source {
  private static final List<String> IMPORTS =
      List.of(
          "io.github.bartj.array.Axis",
          "io.github.bartj.array.Complex",
          "io.github.bartj.array.ComplexArray",
          "io.github.bartj.array.Shape",
          "io.github.bartj.bart.Bart",
          "io.github.bartj.bart.CommandRunner",
          "java.nio.file.Path");

  private final StringBuilder members = new StringBuilder();

  /** Adds a documented member whose body is the given lines. */
  void add(String javadoc, String declaration, String... body) {
    members.append('\n').append(comment(javadoc).indent(2));
    members.append("  ").append(declaration).append(" {\n");
    for (String line : body) {
      members.append(line.indent(4));
    }
    members.append("  }\n");
  }

  void write(Path folder, String name, String javadoc, String declaration) throws IOException {
    String type = comment(javadoc) + declaration + " {" + members + "}\n";
    StringBuilder text = new StringBuilder("// Generated from BART's interface descriptions.\n");
    text.append("package io.github.bartj.tools;\n\n");
    for (String imported : IMPORTS) {
      String simple = imported.substring(imported.lastIndexOf('.') + 1);
      if (Pattern.compile("\\b" + simple + "\\b").matcher(type).find()) {
        text.append("import ").append(imported).append(";\n");
      }
    }
    Files.writeString(folder.resolve(name + ".java"), text.append('\n').append(type));
  }

  /** Keeps BART's text from being read as HTML, a tag, an escape or the end of the comment. */
  static String escape(String text) {
    return text.strip()
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("@", "&#64;")
        .replace("\\", "&#92;")
        .replace("*/", "*&#47;");
  }

  private static String comment(String javadoc) {
    return javadoc.contains("\n")
        ? "/**\n * " + javadoc.replace("\n", "\n * ") + "\n */\n"
        : "/** " + javadoc + " */\n";
  }
}
