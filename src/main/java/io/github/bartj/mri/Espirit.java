package io.github.bartj.mri;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.bart.Bart;

/** Coil maps by ESPIRiT (Uecker et al., 2014). */
public final class Espirit {
  private Espirit() {}

  /** Returns one set of maps from the fully sampled centre of Cartesian k-space. */
  public static ComplexArray calibrate(ComplexArray kspace) {
    Sampling.pattern(kspace).close();
    try (Bart.Result result = Bart.run("ecalib -m1 {} {out}", kspace)) {
      return result.output().share();
    }
  }
}
