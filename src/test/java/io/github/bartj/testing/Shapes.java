package io.github.bartj.testing;

import io.github.bartj.array.Shape;
import java.util.Arrays;

/** Shapes as parameterised tests write them. */
public final class Shapes {
  private Shapes() {}

  /** Reads sizes such as {@code 15x16x1x8}. */
  public static Shape parse(String text) {
    return Shape.of(Arrays.stream(text.split("x")).mapToLong(Long::parseLong).toArray());
  }
}
