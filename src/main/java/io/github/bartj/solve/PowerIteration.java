package io.github.bartj.solve;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.BartRandom;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import java.util.function.BiConsumer;

/**
 * Finds the largest eigenvalue of AᴴA, which is ‖A‖², from below. The estimate is the eigenvector,
 * and its norm is the eigenvalue. The residual is the eigenvalue's relative change; the default
 * tolerance is 1e-5. It starts from BART's seeded noise, unless it is given a start, which it needs
 * on a device other than the host.
 */
public final class PowerIteration extends Solver<PowerIteration> {
  private final BiConsumer<ComplexArray, ComplexArray> normal;

  private PowerIteration(Shape shape, BiConsumer<ComplexArray, ComplexArray> normal) {
    super(shape);
    this.normal = normal;
    tolerance = 1e-5;
  }

  /** Returns a solver for the operator A. */
  public static PowerIteration of(LinearOperator operator) {
    return new PowerIteration(operator.inputShape(), operator::applyNormal);
  }

  /** Runs to the end, and returns the eigenvalue alone. */
  public double eigenvalue() {
    try (Solution solution = solve()) {
      return ArrayMath.norm(solution.estimate());
    }
  }

  /** For a map between arrays like the room, which is overwritten. Returns 1 for a map of zero. */
  static double eigenvalue(BiConsumer<ComplexArray, ComplexArray> normal, ComplexArray room) {
    try (ComplexArray noise = noise(room.shape())) {
      room.copyFrom(noise);
    }
    double value = new PowerIteration(room.shape(), normal).startFrom(room).eigenvalue();
    return value > 0 ? value : 1;
  }

  @Override
  public Iterations start() {
    try (Workspace owner = new Workspace()) {
      ComplexArray estimate =
          initial == null ? owner.own(noise(shape)) : initialise(owner.own(initial.like(shape)));
      Run run = new Run(estimate, owner.own(estimate.like(shape)));
      requirePositive(run.value, "the norm of the starting estimate");
      return new Iterations(this, run, 1, owner.handOver());
    }
  }

  private static ComplexArray noise(Shape shape) {
    ComplexArray noise = Device.cpu().allocate(shape);
    BartRandom.fillNormal(View.of(noise), 0);
    return noise;
  }

  private final class Run implements Method {
    private final ComplexArray estimate;
    private final ComplexArray unit;
    private double value;
    private boolean begun;

    Run(ComplexArray estimate, ComplexArray unit) {
      this.estimate = estimate;
      this.unit = unit;
      value = ArrayMath.norm(estimate);
    }

    @Override
    public double advance() {
      double previous = begun ? value : 0;
      begun = true;
      normal.accept(ArrayMath.scale(unit, estimate, 1 / value), estimate);
      value = ArrayMath.norm(estimate);
      return value == 0 ? 0 : Math.abs(value - previous) / value;
    }

    @Override
    public ComplexArray estimate() {
      return estimate;
    }

    @Override
    public boolean isExhausted() {
      return value == 0;
    }
  }
}
