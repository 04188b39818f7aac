package io.github.bartj.internal.provider;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.backend.BartPrimitives;
import io.github.bartj.internal.core.Core;
import io.github.bartj.internal.device.DeviceBackend;
import io.github.bartj.internal.kernel.LevelLoader;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.kernel.Sweeps;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Chooses between the Java vector kernels, at the current instruction-set level, and BART's. */
public final class Kernels {
  private static final Map<SimdLevel, Map<Class<?>, Object>> PROVIDERS = new ConcurrentHashMap<>();
  private static final AtomicReferenceArray<Primitives> PRIMITIVES =
      new AtomicReferenceArray<>(SimdLevel.values().length);

  private Kernels() {}

  /** The primitives for arrays that lie where this one does. */
  public static Primitives primitives(View view) {
    if (!isVectorised(view)) {
      DeviceBackend device = DeviceBackend.of(view.buffer());
      return device == null ? bartPrimitives() : device.primitives();
    }
    int level = Settings.SIMD.get().ordinal();
    if (PRIMITIVES.get(level) == null) {
      PRIMITIVES.set(level, vector(Primitives.class, view).orElseThrow());
    }
    return PRIMITIVES.get(level);
  }

  /**
   * The vector implementation of an interface {@code Foo}, which is the public class {@code
   * VectorFoo} of the {@code simd} package. It is empty where the array's device or the JVM rules
   * out vector kernels: the caller then composes the result from {@link #primitives}.
   */
  public static <T> Optional<T> vector(Class<T> kernels, View operand) {
    if (!isVectorised(operand)) {
      return Optional.empty();
    }
    SimdLevel level = Settings.SIMD.get();
    return Optional.of(
        kernels.cast(
            PROVIDERS
                .computeIfAbsent(level, _ -> new ConcurrentHashMap<>())
                .computeIfAbsent(
                    kernels, _ -> LevelLoader.create(level, "Vector" + kernels.getSimpleName()))));
  }

  /** A sweep for arrays that lie where this one does, and are about as large. */
  public static Sweep sweep(Viewed example) {
    View view = View.of(example);
    return vector(Sweeps.class, view)
        .<Sweep>map(kernels -> kernels.plan(view.elements()))
        .orElseGet(ComposedSweep::new);
  }

  private static boolean isVectorised(View view) {
    return view.buffer().isOnHost() && VectorModule.isAvailable();
  }

  private static Primitives bartPrimitives() {
    Core.load(); // A mapped file is an array that exists without the core.
    return BartPrimitives.INSTANCE;
  }
}
