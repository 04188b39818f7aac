package io.github.bartj.cli;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.CommandRunner;
import io.github.bartj.cli.fast.FastPath;
import io.github.bartj.cli.fast.FastPaths;
import io.github.bartj.cli.fast.NamedArrays;
import io.github.bartj.cli.fast.NotCovered;
import io.github.bartj.internal.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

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

  private Router(Consumer<Route> listener) {
    this.listener = listener;
  }

  /** Returns a router that reports nothing. */
  public static Router create() {
    return new Router(_ -> {});
  }

  /** Returns a router that says, on the calling thread, where each command line ran. */
  public static Router reportingTo(Consumer<Route> listener) {
    return new Router(listener);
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
    String command = words.isEmpty() ? "bart" : words.getFirst();
    try {
      if (!Settings.FAST_PATHS.get()) {
        throw new NotCovered("fast paths are off");
      }
      FastPath path = FastPaths.find(command);
      try (NamedArrays arrays = new NamedArrays(words.subList(1, words.size()), inputs)) {
        path.run(arrays.arguments(), arrays);
        listener.accept(new Route(command, Route.Engine.JAVA, ""));
        return Optional.of(Bart.Result.of(arrays.deliver(), ""));
      }
    } catch (NotCovered declined) {
      listener.accept(new Route(command, Route.Engine.BART, declined.reason()));
      return Optional.empty();
    }
  }
}
