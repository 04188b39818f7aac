package io.github.bartj.internal.provider;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import io.github.bartj.internal.VectorModule;
import io.github.bartj.internal.backend.BartPrimitives;
import io.github.bartj.internal.core.Core;
import io.github.bartj.internal.device.DeviceBackend;
import io.github.bartj.internal.kernel.CoilConvolutions;
import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.kernel.EigenMaps;
import io.github.bartj.internal.kernel.Gridding;
import io.github.bartj.internal.kernel.LevelLoader;
import io.github.bartj.internal.kernel.LowRank;
import io.github.bartj.internal.kernel.Powers;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.RowKernels;
import io.github.bartj.internal.kernel.SubspaceConvolutions;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.kernel.Sweeps;
import io.github.bartj.internal.kernel.WaveletTransforms;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Viewed;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** Chooses between the Java vector kernels, at the current instruction-set level, and BART's. */
public final class Kernels {
  /** Names, because each level loads its own copy of these classes. */
  private static final Map<Class<?>, String> VECTOR_CLASSES =
      Map.ofEntries(
          Map.entry(Primitives.class, "arrays.VectorPrimitives"),
          Map.entry(Powers.class, "arrays.VectorPowers"),
          Map.entry(RowKernels.class, "arrays.VectorRowKernels"),
          Map.entry(Sweeps.class, "arrays.VectorSweeps"),
          Map.entry(WaveletTransforms.class, "arrays.VectorWaveletTransforms"),
          Map.entry(CoilConvolutions.class, "coils.VectorCoilConvolutions"),
          Map.entry(CoilProducts.class, "coils.VectorCoilProducts"),
          Map.entry(SubspaceConvolutions.class, "coils.VectorSubspaceConvolutions"),
          Map.entry(Gridding.class, "gridding.VectorGridding"),
          Map.entry(EigenMaps.class, "matrices.VectorEigenMaps"),
          Map.entry(LowRank.class, "matrices.VectorLowRank"));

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
   * The vector implementation of an interface. It is empty where the array's device or the JVM
   * rules out vector kernels: the caller then composes the result from {@link #primitives}.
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
                    kernels,
                    _ ->
                        LevelLoader.create(
                            level, Objects.requireNonNull(VECTOR_CLASSES.get(kernels))))));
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
