package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Prior;
import io.github.bartj.raw.Recon.Method;
import io.github.bartj.raw.Recon.Step;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** What the user of a {@link Recon} has set. Null and 0 leave the choice to the data. */
final class Choices {
  final Set<Step> skipped = EnumSet.noneOf(Step.class);
  Method method = Method.AUTO;
  int virtualCoils;
  int iterations;
  long block = Long.MAX_VALUE;
  DoubleConsumer listener = _ -> {};
  @Nullable Double weight;
  @Nullable Axis coilAxis;
  @Nullable ComplexArray noise;
  @Nullable ComplexArray maps;
  @Nullable Prior prior;
  @Nullable Device device;
  @Nullable Shape matrix;
  @Nullable Trajectory trajectory;

  boolean wants(Step step) {
    return !skipped.contains(step);
  }

  /** Whether to go without coil maps and a solver, given whether the data would allow that. */
  boolean direct(boolean suitable) {
    boolean solverAskedFor = maps != null || prior != null || weight != null || iterations > 0;
    return method == Method.DIRECT || (method == Method.AUTO && suitable && !solverAskedFor);
  }
}
