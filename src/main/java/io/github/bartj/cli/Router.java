package io.github.bartj.cli;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import io.github.bartj.cli.fast.FastPath;
import io.github.bartj.cli.fast.FastPaths;
import io.github.bartj.cli.fast.Messages;
import io.github.bartj.cli.fast.NamedArrays;
import io.github.bartj.cli.fast.NotCovered;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.embedded.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs BART's command lines as {@code bartj} does: in the Java engine if that covers every option
 * given, and else in embedded BART. The setting {@code BARTJ_FAST_PATHS=off} leaves all to BART.
 *
 * {@snippet :
 * Router router = Router.reportingTo(System.out::println);
 * Bart.Result image = router.run("pics -S -l1 -r0.005 {} {} {out}", kspace, maps);
 * }
 */
public final class Router implements CommandRunner {
  private final Consumer<Route> listener;
  private final @Nullable PrintWriter console;

  private Router(Consumer<Route> listener, @Nullable PrintWriter console) {
    this.console = console;
    this.listener = listener;
  }

  /** Returns a router that reports nothing. */
  public static Router create() {
    return new Router(_ -> {}, null);
  }

  /** Returns a router that says, on the calling thread, where each command line ran. */
  public static Router reportingTo(Consumer<Route> listener) {
    return new Router(listener, null);
  }

  /**
   * Returns this router with the Java engine's messages, such as those of {@code -d5}, going to a
   * writer as they appear. Otherwise they are the {@linkplain Bart.Result#text text} of the result.
   */
  public Router printingTo(PrintWriter messages) {
    return new Router(listener, messages);
  }

  @Override
  public Bart.Result run(List<String> words, ComplexArray... inputs) {
    try {
      return tryFastPath(words, inputs).orElseGet(() -> Bart.run(words, inputs));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Runs a command line if the Java engine covers it, and else returns nothing. */
  public Optional<Bart.Result> tryFastPath(List<String> words, ComplexArray... inputs)
      throws IOException {
    Words line = Words.resolve(words);
    String command = line.command();
    StringWriter text = new StringWriter();
    try {
      if (!Settings.FAST_PATHS.get()) {
        throw new NotCovered("fast paths are off");
      }
      FastPath path = FastPaths.find(command);
      List<ComplexArray> outputs;
      try (Messages messages = new Messages(console == null ? new PrintWriter(text) : console);
          NamedArrays arrays = new NamedArrays(line, inputs, messages)) {
        outputs = arrays.run(path);
      }
      listener.accept(new Route(command, Route.Engine.JAVA, ""));
      return Optional.of(Bart.Result.of(outputs, text.toString()));
    } catch (NotCovered declined) {
      FastPaths.requireKnownToBart(command, line.arguments(), declined);
      listener.accept(new Route(command, Route.Engine.BART, declined.reason()));
      return Optional.empty();
    }
  }
}
