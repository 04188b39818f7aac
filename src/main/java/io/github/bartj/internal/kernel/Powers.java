package io.github.bartj.internal.kernel;

import io.github.bartj.internal.memory.View;

/** Powers in one pass over memory, under the conditions of {@link Primitives}. */
public interface Powers {
  /** out = exp(exponent log x), and 0 where x is 0. */
  void raise(View out, View x, float exponent);
}
