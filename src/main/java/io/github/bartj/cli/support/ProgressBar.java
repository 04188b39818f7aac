package io.github.bartj.cli.support;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleConsumer;

/** A bar that redraws itself on one line, and is gone when it is closed. */
public final class ProgressBar implements DoubleConsumer, AutoCloseable {
  private static final int WIDTH = 40;

  private final PrintWriter terminal;
  private int percent = -1;

  private ProgressBar(PrintWriter terminal) {
    this.terminal = terminal;
  }

  /** Draws only if this is the process's own standard error, and that is a terminal. */
  public static ProgressBar on(PrintWriter err) {
    return err instanceof StandardError && isTerminal() ? new ProgressBar(err) : hidden();
  }

  public static ProgressBar hidden() {
    return new ProgressBar(new PrintWriter(PrintWriter.nullWriter()));
  }

  /** The JDK's console speaks for standard input and output only. */
  private static boolean isTerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void accept(double fraction) {
    int reached = (int) (100 * fraction);
    if (reached != percent) {
      percent = reached;
      int filled = WIDTH * percent / 100;
      terminal.print(
          "\r[" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + percent + "%");
      terminal.flush();
    }
  }

  @Override
  public void close() {
    if (percent >= 0) {
      terminal.print("\r" + " ".repeat(WIDTH + "[] 100%".length()) + "\r");
      terminal.flush();
    }
  }
}
