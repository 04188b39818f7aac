package io.github.bartj.testing;

import io.github.bartj.testing.Processes.Outcome;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The command line, run in this JVM. */
public final class Bartj {
  private Bartj() {}

  /** Each argument, such as a path, becomes one word. */
  public static Outcome run(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    int status =
        ToolProvider.findFirst("bartj")
            .orElseThrow()
            .run(new PrintWriter(out), new PrintWriter(err), words);
    return new Outcome(status, out.toString(), err.toString());
  }
}
