package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.Log.Level.DEBUG2;
import static io.github.bartj.cli.fast.Log.Level.DEBUG3;

import io.github.bartj.solve.Algorithm;
import io.github.bartj.solve.Progress;
import java.util.function.Consumer;

/** Reports a linear solver's progress, and prints its residuals at the levels where BART does. */
final class SolverLog implements Consumer<Progress> {
  private final Operands operands;
  private final Log log;
  private final Algorithm algorithm;
  private final boolean fromZero;
  private int done;

  SolverLog(Operands operands, Algorithm algorithm, boolean fromZero) {
    this.operands = operands;
    this.algorithm = algorithm;
    this.fromZero = fromZero;
    log = operands.log();
  }

  @Override
  public void accept(Progress progress) {
    done = progress.iteration();
    double residual = progress.residual();
    switch (algorithm) {
      case CONJUGATE_GRADIENT -> {
        // BART prints the residual before each step, and in the data's units.
        if (done == 1 && fromZero) {
          log.print(DEBUG3, "#0: %f", progress.reference());
        }
        if (done < progress.iterations()) {
          log.print(DEBUG3, "#%d: %f", done, residual * progress.reference());
        }
      }
      case IST, FISTA, PRIMAL_DUAL -> log.print(DEBUG3, "#It %03d: %f", done - 1, residual);
      case ADMM -> {
        if (done == 1) {
          log.print(DEBUG2, "iter\t  residual");
        }
        log.print(DEBUG2, "%3d\t%10.6f", done - 1, residual);
      }
    }
    operands.progress(progress.fraction());
  }

  /** Call it when the solver has ended. */
  void finish() {
    switch (algorithm) {
      case CONJUGATE_GRADIENT -> log.print(DEBUG2, "\t cg: %3d", done);
      case FISTA -> log.print(DEBUG2, "\t\tFISTA iterations: %d", done);
      default -> {}
    }
  }
}
