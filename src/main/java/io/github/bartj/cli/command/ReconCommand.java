package io.github.bartj.cli.command;

import io.github.bartj.cli.FolderRecon;
import io.github.bartj.cli.ReconTask;
import io.github.bartj.cli.ReconTask.Outcome;
import io.github.bartj.cli.recon.ReconLine;
import io.github.bartj.cli.support.ProgressBar;
import io.github.bartj.raw.Recon;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@link Recon} from file to file. */
@Command(
    name = "recon",
    sortOptions = false,
    description = "Reconstructs a scanner's file or an array of k-space, with no flags needed.")
@SuppressWarnings("NullAway.Init")
final class ReconCommand implements Callable<Integer> {

  @Spec CommandSpec spec;

  @Mixin ReconLine line = new ReconLine();

  @Override
  public Integer call() throws IOException {
    PrintWriter err = spec.commandLine().getErr();
    PrintWriter out =
        line.quiet ? new PrintWriter(PrintWriter.nullWriter()) : spec.commandLine().getOut();
    if (line.makesFolder()) {
      List<String> words = spec.commandLine().getParseResult().originalArgs();
      runInTurn(FolderRecon.of(words.subList(1, words.size())), out, err);
    } else {
      ProgressBar bar = line.quiet ? ProgressBar.hidden() : ProgressBar.on(err);
      out.print(line.options.reconstruct(line.input, line.output, bar));
    }
    return 0;
  }

  /** Each task gets all threads. */
  private static void runInTurn(FolderRecon job, PrintWriter out, PrintWriter err)
      throws IOException {
    List<Outcome> outcomes = new ArrayList<>();
    for (ReconTask task : job.tasks()) {
      outcomes.add(task.run());
      PrintWriter listener = outcomes.getLast().status() == ReconTask.Status.FAILED ? err : out;
      listener.println(outcomes.getLast());
      listener.flush();
    }
    out.println(job.finish(outcomes));
  }
}
