package io.github.bartj.cli.command;

import io.github.bartj.cli.Route;
import io.github.bartj.cli.Router;
import io.github.bartj.cli.fast.FastPaths;
import io.github.bartj.cli.fast.FileArguments;
import io.github.bartj.cli.fast.NotCovered;
import io.github.bartj.cli.support.ProgressBar;
import io.github.bartj.cli.support.Slices;
import io.github.bartj.internal.Json;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Limit;
import io.github.bartj.memory.Memory;
import io.github.bartj.memory.MemoryTrace;
import io.github.bartj.memory.SliceEstimate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** Rehearses a command line, and prints the memory that it would need. */
@Command(
    name = "estimate",
    description = "Tells the memory that a command would need, without running it.")
@SuppressWarnings("NullAway.Init")
final class EstimateCommand implements Callable<Integer> {

  @Spec CommandSpec spec;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description =
          "pics, ecalib, nlinv, rtnlinv, ncalib, moba, nufft, recon or fbp, with its arguments.")
  List<String> line = new ArrayList<>();

  @Override
  public Integer call() {
    Slices slices = new Slices();
    Memory.estimate(() -> slices.run(1, this::runLine));
    SliceEstimate estimate =
        Memory.estimate(slices.most(), count -> slices.run(count, this::runLine));
    spec.commandLine().getOut().println(json ? Json.of(fields(estimate)) : table(estimate));
    return 0;
  }

  private void runLine() {
    try {
      if (List.of("recon", "fbp").contains(line.getFirst())) {
        runOwnCommand();
        return;
      }
      FastPaths.find(line.getFirst());
      try (FileArguments files = new FileArguments(line)) {
        Router.reportingTo(EstimateCommand::requireJava).tryFastPath(files.words(), files.inputs());
      }
    } catch (NotCovered unknown) {
      throw new Ledger.CannotRehearse(
          line.getFirst()
              + " is not one of pics, ecalib, nlinv, nufft, recon and fbp; embedded BART cannot tell");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void runOwnCommand() throws IOException {
    ParseResult parsed = OwnCommands.parse(line);
    if (parsed.isUsageHelpRequested()) {
      throw new IllegalArgumentException("`bartj help " + line.getFirst() + "` describes it");
    }
    switch (parsed.commandSpec().userObject()) {
      case ReconCommand recon when recon.line.makesFolder() ->
          throw new Ledger.CannotRehearse("give one scan and one image, not a folder or a sweep");
      case ReconCommand recon ->
          recon.line.options.reconstruct(recon.line.input, recon.line.output, ProgressBar.hidden());
      case Object fbp -> ((FbpCommand) fbp).call();
    }
  }

  private static void requireJava(Route route) {
    if (route.engine() == Route.Engine.BART) {
      throw new Ledger.CannotRehearse(
          route.command() + " would run in embedded BART, because " + route.reason());
    }
  }

  private static String table(SliceEstimate estimate) {
    long peak = estimate.whole().peakBytes();
    String split =
        estimate.slices() == 1
            ? ""
            : ", of which "
                + Limit.format(estimate.fixedBytes())
                + " is fixed and "
                + Limit.format(estimate.bytesPerSlice())
                + " is for each of "
                + estimate.slices()
                + " slices";
    return estimate.whole()
        + "The peak is "
        + Limit.format(peak)
        + split
        + ". The limit is "
        + Limit.format(Memory.limit())
        + (peak > Memory.limit() ? ", which is too little." : ".");
  }

  private static Map<String, Object> fields(SliceEstimate estimate) {
    List<Object> phases = new ArrayList<>();
    for (MemoryTrace.Phase phase : estimate.whole().phases()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      fields.put("name", phase.name());
      fields.put("device", phase.device());
      fields.put("peakBytes", phase.peakBytes());
      Map<String, Long> items = new LinkedHashMap<>();
      phase
          .bytesByUse()
          .forEach((use, bytes) -> items.put(use.name().toLowerCase(Locale.ROOT), bytes));
      fields.put("items", items);
      fields.put("allocations", phase.open());
      phases.add(fields);
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("peakBytes", estimate.whole().peakBytes());
    fields.put("fixedBytes", estimate.fixedBytes());
    fields.put("bytesPerSlice", estimate.bytesPerSlice());
    fields.put("slices", estimate.slices());
    fields.put("limitBytes", Memory.limit());
    fields.put("phases", phases);
    return fields;
  }
}
