package io.github.bartj.solve;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.kernel.Sweep;

/**
 * One term f(G x) within ADMM or the primal-dual method, with the state that it carries from one
 * iteration to the next, which starts at zero. Its methods may leave steps waiting in the sweep.
 */
interface Split {
  /**
   * With v = gain G x + state and z = prox(v, step), adds Gᴴ (pullOfV v + pullOfZ z) to out, and
   * sets the state to v - removed z.
   */
  void advance(ComplexArray x, Rule rule, ComplexArray out);

  /** Adds weight GᴴG x to out. */
  void addNormal(ComplexArray x, double weight, ComplexArray out);

  /** The numbers in {@link #advance}, which are all that the two methods differ in. */
  record Rule(double gain, double step, double removed, double pullOfV, double pullOfZ) {
    /**
     * For λ times the joint norm of the states, which hold v: sets the pulls and the new states.
     */
    void shrink(Sweep.Fused sweep, ComplexArray[] state, ComplexArray[] pull, double lambda) {
      sweep.shrink(
          state, pull, (float) (lambda * step), (float) removed, (float) pullOfV, (float) pullOfZ);
    }
  }
}
