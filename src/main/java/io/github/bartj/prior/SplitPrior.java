package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.linop.LinearOperator;
import java.util.List;

/**
 * A term Σ f(G x) that has no proximal map of its own, although each f has one. ADMM and the
 * primal-dual method can minimise it.
 */
public interface SplitPrior extends Prior {
  /**
   * One f(G x). Closing it closes both members.
   *
   * @param transform G. If the term is a minimum over further unknowns, G takes one long vector:
   *     the elements of x, and then those.
   * @param proximal the proximal map of f
   */
  record Part(LinearOperator transform, Proximal proximal) implements AutoCloseable {
    @Override
    public void close() {
      transform.close();
      proximal.close();
    }
  }

  /** Prepares the parts, for the caller to close, for arrays of this one's shape and device. */
  List<Part> parts(ComplexArray example);

  /** Always throws an {@link IllegalArgumentException}. */
  @Override
  default Proximal plan(ComplexArray example) {
    throw new IllegalArgumentException(
        this
            + " has no proximal map, which IST and FISTA need: use ADMM or the primal-dual method");
  }
}
