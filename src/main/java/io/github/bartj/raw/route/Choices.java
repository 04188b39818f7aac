package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Prior;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/** What the user of a {@code Recon} has set. Null and 0 leave the choice to the data. */
public final class Choices {
  public static final String AUTO = "auto";
  static final String DIRECT = "direct";
  static final String SENSE = "sense";

  public final Set<Stage> skipped = EnumSet.noneOf(Stage.class);
  public String method = AUTO;
  public int virtualCoils;
  public int iterations;
  public long block = Long.MAX_VALUE;
  public DoubleConsumer listener = _ -> {};
  public @Nullable Double weight;
  public @Nullable ComplexArray noise;
  public @Nullable ComplexArray maps;
  public @Nullable Prior prior;
  public @Nullable Device device;
  public @Nullable Shape matrix;
  public @Nullable Trajectory trajectory;

  public boolean wants(Stage step) {
    return !skipped.contains(step);
  }

  /** Whether something is set that only a solver would use. */
  boolean setsSolver() {
    return maps != null || prior != null || weight != null || iterations > 0;
  }
}
