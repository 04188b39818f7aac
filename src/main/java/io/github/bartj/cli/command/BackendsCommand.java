package io.github.bartj.cli.command;

import io.github.bartj.BackendReport;
import io.github.bartj.Backends;
import io.github.bartj.internal.Json;
import io.github.bartj.internal.worker.WorkerSocket;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints {@link Backends#report}, and the resident workers. */
@Command(name = "backends", description = "Shows which library computes what, and why.")
final class BackendsCommand implements Runnable {
  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    BackendReport report = Backends.report();
    List<WorkerSocket.Listed> workers = WorkerSocket.list();
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      Map<String, Object> fields = Json.asMap(report);
      fields.put("workers", workers);
      out.println(Json.of(fields));
    } else {
      out.println(report.toString().stripTrailing());
      out.println("Resident workers: " + (workers.isEmpty() ? "none" : workers.size()));
      for (WorkerSocket.Listed worker : workers) {
        out.printf("  process %d, commands run: %d%n", worker.process(), worker.commands());
      }
    }
  }
}
