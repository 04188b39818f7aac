package io.github.bartj;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.bartj.BackendReport.Command;
import io.github.bartj.BackendReport.Library;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Writes a {@link BackendReport} as a table. */
final class ReportText {
  private ReportText() {}

  static String text(BackendReport report) {
    StringBuilder text = new StringBuilder();
    row(text, "Threads", Integer.toString(report.threads()));
    row(text, "Instruction set", report.simd());
    row(
        text,
        "Array kernels",
        report.kernels().equals("java")
            ? "Java vector kernels"
            : "BART's, which are slower: start Java with --add-modules jdk.incubator.vector");
    row(text, "BLAS, LAPACK", routines(report.routines()));
    row(text, "FFT", report.fft());
    if (report.fusedFft().equals("java")) {
      row(text, "", "the fused SENSE and NUFFT kernels use their own, unless a library is chosen");
    }
    BackendReport.Nufft nufft = report.nufft();
    row(text, "NUFFT", "in Java operators: " + nufft.operators());
    row(text, "", "in BART's commands: " + nufft.commands());
    if (!nufft.finufftFft().isEmpty()) {
      row(text, "", "FINUFFT's FFT: " + nufft.finufftFft());
    }
    nufft.lastCommand().ifPresent(command -> row(text, "", describe(command)));
    for (Library library : report.libraries()) {
      text.append('\n').append(describe(library));
    }
    return text.toString();
  }

  private static void row(StringBuilder text, String label, String value) {
    text.append(String.format(Locale.ROOT, "%-17s%s\n", label, value));
  }

  private static String routines(Map<String, String> routines) {
    Map<String, List<String>> bySource =
        routines.keySet().stream().collect(groupingBy(routines::get, LinkedHashMap::new, toList()));
    return bySource.entrySet().stream()
        .map(
            served ->
                served.getKey()
                    + ": "
                    + (bySource.size() == 1
                        ? "all " + routines.size() + " routines"
                        : String.join(" ", served.getValue())))
        .collect(joining("\n" + " ".repeat(17)));
  }

  private static String describe(Command command) {
    return "the last "
        + command.tool()
        + " ran on "
        + (command.fallback().isEmpty()
            ? String.format(
                Locale.ROOT,
                "FINUFFT to %.1e, oversampled by %.2f",
                command.plannedTolerance(),
                command.policy().orElseThrow().oversampling())
            : "BART's gridder: " + command.fallback());
  }

  private static String describe(Library library) {
    String details =
        Stream.of(library.version(), library.path(), library.note())
            .filter(detail -> !detail.isEmpty())
            .collect(joining("; "));
    return String.format(
            Locale.ROOT,
            "%-6s %-9s %-12s %s",
            library.role(),
            library.name(),
            library.state(),
            details)
        .stripTrailing();
  }
}
