package io.github.bartj.raw;

import io.github.bartj.raw.Recon.Step;
import io.github.bartj.raw.route.Journal;
import io.github.bartj.raw.route.Stage;
import io.github.bartj.raw.source.Source;
import java.util.EnumMap;
import java.util.Map;

/** Collects what a run's summary says. */
final class Steps {
  private Steps() {}

  static void noteFacts(Source source, Journal journal) {
    Map<String, String> facts = source.facts();
    if (facts.containsKey(Source.READOUTS)) {
      String centre =
          facts.containsKey(Source.CENTRE) ? "; the centre is " + facts.get(Source.CENTRE) : "";
      journal.note(Stage.READOUTS, facts.get(Source.READOUTS) + centre);
    }
    if (facts.containsKey(Source.AXES)) {
      journal.note(Stage.COIL_AXIS, facts.get(Source.AXES));
    }
  }

  static Map<Step, String> of(Journal journal) {
    Map<Step, String> steps = new EnumMap<>(Step.class);
    journal.steps().forEach((stage, text) -> steps.put(Step.valueOf(stage.name()), text));
    return steps;
  }
}
