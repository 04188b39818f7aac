package io.github.bartj.testing;

import io.github.bartj.internal.Setting;
import io.github.bartj.internal.Settings;
import io.github.bartj.internal.SimdLevel;
import java.util.Arrays;
import java.util.List;

/** Runs test code under other settings. */
public final class Levels {
  private Levels() {}

  /** One level for each copy of the vector kernels that this processor runs. */
  public static List<SimdLevel> all() {
    return Arrays.stream(SimdLevel.values())
        .filter(level -> level != SimdLevel.V2 && level.compareTo(SimdLevel.newest()) <= 0)
        .toList();
  }

  public static void at(SimdLevel level, Runnable code) {
    with(Settings.SIMD, level, code);
  }

  public static <T> void with(Setting<T> setting, T value, Runnable code) {
    T before = setting.get();
    setting.set(value);
    try {
      code.run();
    } finally {
      setting.set(before);
    }
  }
}
