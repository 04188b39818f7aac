package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.BartRandom;
import io.github.bartj.newton.ProximalSteps;

/**
 * The noise from which {@code moba} starts each power iteration. Twenty iterations do not forget
 * it, so the step's length depends on it. Only the part that the model sees is drawn.
 *
 * @param support the part of the grid that the coils see
 */
record MobaNoise(Shape grid, Shape support) implements ProximalSteps.Noise {
  @Override
  public void fill(int step, ComplexArray maps, ComplexArray coefficients) {
    Shape seen = support.broadcast(maps.shape().without(Axis.spatial()));
    draw(step, maps.centre(seen), 0, false);
    draw(step, coefficients, maps.shape().elements(), true);
  }

  /** Fills the centre of an array on the grid, which begins at this element of BART's vector. */
  private void draw(int step, ComplexArray centre, long first, boolean turned) {
    Shape part = centre.shape();
    long[] whole = grid.broadcast(part.without(Axis.spatial())).sizes();
    long[] sizes = part.sizes();
    BartRandom random = new BartRandom(0);
    try (ComplexArray onHost =
            ComplexArray.generate(
                part,
                at -> {
                  long index = 0;
                  for (int axis = part.rank() - 1; axis >= 0; axis--) {
                    at[axis] += whole[axis] / 2 - sizes[axis] / 2;
                    index = index * whole[axis] + at[axis];
                  }
                  double[] value = random.normal(step, first + index);
                  Complex phase = turned ? GridPhase.at(at, grid) : new Complex(1, 0);
                  return new Complex(
                      value[0] * phase.real() - value[1] * phase.imaginary(),
                      value[0] * phase.imaginary() + value[1] * phase.real());
                });
        ComplexArray noise = onHost.to(centre.device())) {
      centre.copyFrom(noise);
    }
  }
}
