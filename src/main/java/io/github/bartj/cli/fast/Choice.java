package io.github.bartj.cli.fast;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Switches of which BART takes at most one. */
final class Choice {
  private Choice() {}

  static Optional<String> of(BartOptions options, Set<String> switches) throws NotCovered {
    List<String> chosen =
        options.given().stream().map(BartOptions.Option::name).filter(switches::contains).toList();
    if (chosen.size() > 1) {
      throw new NotCovered("the options " + chosen + " exclude each other");
    }
    return chosen.stream().findFirst();
  }
}
