package io.github.bartj.raw.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Right or refused, on scans whose truth is known. */
class SimulatedScansTest {
  @TempDir Path folder;

  /** {@code SIMULATED_SCANS} sets the count, and {@code SIMULATED_FROM} the first seed. */
  @Test
  void noImageIsWrongAndFewWellPosedScansAreRefused() throws IOException {
    long first = setting("SIMULATED_FROM", 0);
    long count = setting("SIMULATED_SCANS", 30);
    List<Trial> trials = new ArrayList<>();
    for (long seed = first; seed < first + count; seed++) {
      trials.add(Trial.of(Protocol.draw(seed), folder));
    }
    List<Trial> wrong = trials.stream().filter(Trial::isWrong).toList();
    List<Trial> wellPosed = trials.stream().filter(one -> one.protocol().isWellPosed()).toList();
    List<Trial> refused = wellPosed.stream().filter(Trial::isRefused).toList();
    String counts =
        String.format(
            Locale.ROOT,
            "%d scans: %d wrong, %d refused; %d well posed, of which %d refused",
            count,
            wrong.size(),
            trials.stream().filter(Trial::isRefused).count(),
            wellPosed.size(),
            refused.size());
    System.out.println(counts);
    assertThat(wrong).as(counts).isEmpty();
    assertThat(50 * refused.size()).as("%s: %s", counts, refused).isLessThan(wellPosed.size());
  }

  private static long setting(String name, long otherwise) {
    String value = System.getenv(name);
    return value == null ? otherwise : Long.parseLong(value);
  }
}
