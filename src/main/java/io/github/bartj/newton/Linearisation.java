package io.github.bartj.newton;

import io.github.bartj.array.ComplexArray;

/** What a Gauss-Newton step needs of a problem F(x) = y. Arrays are contiguous and apart. */
public interface Linearisation {
  /** Moves to x, sets descent = F′ᴴ (y − F(x)), and returns the norm of the residual. */
  double moveTo(ComplexArray x, ComplexArray descent);

  /** Sets out = F′ᴴ F′ in, at that point. */
  void normal(ComplexArray in, ComplexArray out);
}
