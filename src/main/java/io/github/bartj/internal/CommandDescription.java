package io.github.bartj.internal;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code bart COMMAND --interface} says. Types have BART's names, such as {@code INFILE}. */
public record CommandDescription(
    String name, String help, List<Argument> arguments, List<Option> options) {
  private static final Pattern HEAD =
      Pattern.compile("(?s)name: (\\w+), .*?help_str: \"(.*)\"\npositional arguments:\n");
  private static final Pattern ARGUMENT =
      Pattern.compile("(?ms)^\\{ (true|false), \"(ARG|ARG_TUPLE)\", \\d+, (.*?)\\}$");
  private static final Pattern FIELD = Pattern.compile("\\{ OPT_(\\w+), \\d+, \"([^\"]*)\"");
  private static final Pattern OPTION =
      Pattern.compile(
          "(?ms)^\\{ \"(?:n/a|(.))\", \"(?:\\(null\\)|([^\"]*))\", (true|false), OPT_(\\w+),"
              + " \"[^\"]*\", \"(.*?)\" \\}$");

  /** A positional argument. A repeated one takes any number of groups of its fields. */
  public record Argument(boolean required, boolean repeated, List<Field> fields) {}

  public record Field(String type, String name) {}

  /** Either the letter or the long name may be empty. */
  public record Option(
      String letter, String longName, boolean takesValue, String type, String help) {
    /** The letter, or else the long name. */
    public String key() {
      return letter.isEmpty() ? longName : letter;
    }

    public String spelling() {
      return letter.isEmpty() ? "--" + longName : "-" + letter;
    }
  }

  public static CommandDescription parse(String text) {
    Matcher head = HEAD.matcher(text);
    if (!head.find()) {
      throw new IllegalArgumentException("not the description of a command: " + text);
    }
    String body = text.substring(head.end());
    return new CommandDescription(
        head.group(1),
        head.group(2),
        ARGUMENT.matcher(body).results().map(CommandDescription::argument).toList(),
        OPTION.matcher(body).results().map(CommandDescription::option).toList());
  }

  /** The commands in the text that {@code bart} prints when it is given no arguments. */
  public static List<String> commandsIn(String usage) {
    // The first line is advice, and headings start with a capital.
    return Pattern.compile("(?<=\\s)[a-z][a-z0-9]*(?=\\s)")
        .matcher(usage.substring(usage.indexOf('\n')))
        .results()
        .map(MatchResult::group)
        .distinct()
        .sorted()
        .toList();
  }

  private static Argument argument(MatchResult match) {
    return new Argument(
        Boolean.parseBoolean(match.group(1)),
        match.group(2).equals("ARG_TUPLE"),
        FIELD
            .matcher(match.group(3))
            .results()
            .map(field -> new Field(field.group(1), field.group(2)))
            .toList());
  }

  private static Option option(MatchResult match) {
    return new Option(
        match.group(1) == null ? "" : match.group(1),
        match.group(2) == null ? "" : match.group(2),
        Boolean.parseBoolean(match.group(3)),
        match.group(4),
        match.group(5).strip());
  }
}
