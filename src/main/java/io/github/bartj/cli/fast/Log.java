package io.github.bartj.cli.fast;

import java.util.Locale;
import java.util.function.Consumer;

/** A fast path's messages, under BART's levels. */
final class Log {
  /** BART's names, with the numbers that {@code -d} and {@code BART_DEBUG_LEVEL} give them. */
  enum Level {
    WARN(1),
    INFO(2),
    DEBUG1(3),
    DEBUG2(4),
    DEBUG3(5),
    DEBUG4(6);

    private final int number;

    Level(int number) {
      this.number = number;
    }
  }

  /** In {@code -d}, it leaves the choice to the environment. */
  private static final int UNSET = -1;

  private final Consumer<String> lines;
  private int threshold = inEnvironment();

  Log(Consumer<String> lines) {
    this.lines = lines;
  }

  /** Takes the level of {@code -d}, for a command in which that option means it. */
  void follow(BartOptions options) throws NotCovered {
    int given = options.integer("d", UNSET);
    threshold = given == UNSET ? threshold : given;
  }

  /** Whether messages of a level are shown, for those that cost something to work out. */
  boolean shows(Level level) {
    return level.number <= threshold;
  }

  /** Prints one line, formatted as by {@link String#format}, without its end. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not among our dependencies.
  void print(Level level, String format, Object... values) {
    if (shows(level)) {
      String line = String.format(Locale.ROOT, format, values);
      lines.accept(level == Level.WARN ? "WARN: " + line : line);
    }
  }

  /** As BART does, it passes over a value that is out of range. */
  private static int inEnvironment() {
    String text = System.getenv("BART_DEBUG_LEVEL");
    return text != null && text.strip().matches("\\+?0*[0-9]")
        ? Integer.parseInt(text.strip())
        : Level.INFO.number;
  }
}
