package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;

/**
 * A solver's result. Closing it closes the estimate.
 *
 * @param estimate the last iterate
 * @param iterations how many iterations were done
 * @param residual the last {@link Progress#residual}
 */
public record Solution(ComplexArray estimate, int iterations, double residual)
    implements AutoCloseable {
  @Override
  public void close() {
    estimate.close();
  }
}
