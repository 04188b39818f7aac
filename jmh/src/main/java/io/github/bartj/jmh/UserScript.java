package io.github.bartj.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;

/**
 * Times a script of about a hundred commands, as BART's users write them, and one trivial command.
 */
final class UserScript {
  private static final Workload PLACE = new Workload("script", LongInputs.USUAL, "", 0);

  private UserScript() {}

  static void compare() throws IOException {
    LongInputs.USUAL.simulate();
    Files.createDirectories(PLACE.folder().resolve("save/fftw"));
    Program tuned = Program.tuned(PLACE);
    Program bartj = Program.bartj(PLACE);
    seconds(tuned); // It stores FFTW's wisdom.
    double reference = seconds(tuned);
    System.out.printf(Locale.ROOT, "The script takes %.2f s with tuned.%n", reference);
    bartj.run(PLACE.folder(), "stop");
    for (String run : List.of("with nothing running before", "on a second run", "on a third")) {
      double seconds = seconds(bartj);
      System.out.printf(
          Locale.ROOT,
          "With bartj it takes %.2f s %s: %.1fx.%n",
          seconds,
          run,
          reference / seconds);
    }
    for (Program program : List.of(tuned, bartj)) {
      double seconds = program.measure(PLACE.folder(), "bitmask 0 1", 1).seconds();
      System.out.printf(
          Locale.ROOT,
          "bitmask takes %.2f ms with %s.%n",
          1000 * seconds,
          program == tuned ? "tuned" : "bartj");
    }
  }

  private static double seconds(Program program) throws IOException {
    String out = PLACE.files().folder().relativize(PLACE.folder().resolve("out")).toString();
    return program
        .through(LongInputs.DEFINITIONS.resolve("user-script"))
        .run(PLACE.files().folder(), out)
        .seconds();
  }
}
