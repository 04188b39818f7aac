package io.github.bartj.jmh;

import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Prints rows as they come, in Markdown, and ends with the geometric mean of each ratio. */
final class Table {
  private final Map<String, String> row = new LinkedHashMap<>();
  private final Map<String, DoubleSummaryStatistics> logarithms = new LinkedHashMap<>();
  private boolean hasTitles;

  Table add(String title, String pattern, Object... values) {
    row.put(title, String.format(Locale.ROOT, pattern, values));
    return this;
  }

  Table addTime(String side, double seconds) {
    return add(
        side + ", ms", seconds < 0.001 ? "%.3f" : seconds < 0.1 ? "%.1f" : "%.0f", 1000 * seconds);
  }

  /** A ratio below its target is marked. */
  Table addSide(String side, double seconds, double tunedSeconds, double target) {
    double ratio = tunedSeconds / seconds;
    logarithms.computeIfAbsent(side, _ -> new DoubleSummaryStatistics()).accept(Math.log(ratio));
    return addTime(side, seconds)
        .add(side + " over tuned", ratio < target ? "%.1fx !" : "%.1fx", ratio);
  }

  void endRow() {
    if (!hasTitles) {
      print(title -> title);
      print(title -> "-".repeat(width(title)));
      hasTitles = true;
    }
    print(row::get);
  }

  void end() {
    logarithms.forEach(
        (side, all) ->
            System.out.printf(
                Locale.ROOT,
                "%s: %.1fx tuned in the geometric mean, from %.1fx to %.1fx%n",
                side,
                Math.exp(all.getAverage()),
                Math.exp(all.getMin()),
                Math.exp(all.getMax())));
  }

  private void print(UnaryOperator<String> cell) {
    System.out.println(
        row.keySet().stream()
            .map(title -> String.format("%" + width(title) + "s", cell.apply(title)))
            .collect(Collectors.joining(" | ", "| ", " |")));
  }

  private static int width(String title) {
    return title.equals("Workload") ? 28 : Math.max(7, title.length());
  }
}
