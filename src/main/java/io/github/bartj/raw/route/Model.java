package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.route.Journal.Span;
import java.util.Optional;
import java.util.function.Function;

/**
 * One account of the coils.
 *
 * @param name what the summary calls it
 * @param shared whether its maps are the same for every frame of the slice
 * @param maps makes them for the caller to close, or nothing if the samples do not allow it
 */
record Model(String name, boolean shared, Function<Span, Optional<ComplexArray>> maps) {
  static Model given(ComplexArray maps) {
    return new Model("the given maps", true, _ -> Optional.of(maps.contiguous()));
  }

  static Model unit(Shape grid) {
    return new Model("one coil", true, _ -> Optional.of(ComplexArray.ones(grid)));
  }
}
