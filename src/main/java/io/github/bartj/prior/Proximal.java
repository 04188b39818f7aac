package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;

/** The proximal map of a term g, planned for one shape. One thread uses it at a time. */
public interface Proximal extends AutoCloseable {
  /** Sets out to the z that minimises ½‖z - in‖² + step g(z). The two may be the same array. */
  void apply(ComplexArray in, ComplexArray out, double step);

  /** Frees its working memory. */
  @Override
  default void close() {}
}
