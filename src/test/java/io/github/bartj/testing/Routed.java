package io.github.bartj.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;
import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import java.util.ArrayList;
import java.util.List;

/** Command lines that must take a fast path. */
public final class Routed {
  private Routed() {}

  /** Runs a command line, and fails the test unless the Java engine did. */
  public static Bart.Result run(String line, ComplexArray... inputs) {
    List<Route> routes = new ArrayList<>();
    Bart.Result result = Router.reportingTo(routes::add).run(line, inputs);
    assertThat(routes).singleElement().matches(route -> route.engine() == Route.Engine.JAVA);
    return result;
  }
}
