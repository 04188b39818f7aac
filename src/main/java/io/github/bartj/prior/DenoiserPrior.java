package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.parallel.Pool;

/** The plug-and-play term whose proximal map is a user's denoiser. */
record DenoiserPrior(Proximal denoiser) implements Prior, Rehearsable {
  @Override
  public Proximal plan(ComplexArray example) {
    return new InPlaceProximal(example.shape(), example.device()) {
      private final ComplexArray noisy = workspace.own(example.like(example.shape()));

      @Override
      void update(ComplexArray x, double step) {
        // An estimate leaves the user's code out.
        Pool.alone(() -> denoiser.apply(noisy.copyFrom(x), x, step));
      }
    };
  }
}
