package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An array that is made at its first use, on the device of the arrays being worked on. */
final class WorkingArray implements AutoCloseable {
  private final Shape shape;
  private final Consumer<ComplexArray> initialiser;
  private @Nullable ComplexArray array;

  WorkingArray(Shape shape) {
    this(shape, _ -> {});
  }

  WorkingArray(Shape shape, Consumer<ComplexArray> initialiser) {
    this.shape = shape;
    this.initialiser = initialiser;
  }

  ComplexArray like(ComplexArray example) {
    if (array == null || !array.device().equals(example.device())) {
      try (ComplexArray made = example.like(shape)) {
        initialiser.accept(made);
        close();
        array = made.share();
      }
    }
    return array;
  }

  @Override
  public void close() {
    if (array != null) {
      array.close();
    }
  }
}
