package io.github.bartj.cli.command;

import io.github.bartj.BackendReport;
import io.github.bartj.Backends;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints {@link Backends#report}. */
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
    spec.commandLine().getOut().println(json ? report.toJson() : report.toString());
  }
}
