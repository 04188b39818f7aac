package io.github.bartj.newton;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import java.util.function.ToDoubleFunction;

/** What the data is multiplied by, since α means something only for data of a known size. */
public record Scaling(Rule rule, double value) {
  /** The norm to which NLINV scales its data. */
  public static final double USUAL_NORM = 100;

  /** What the value is. */
  public enum Rule {
    /** The factor itself. */
    FACTOR,
    /** The norm that Aᴴy of each problem gets. */
    IMAGE_NORM,
    /** The norm that the first problem's data gets on its whole grid; the others follow it. */
    GRID_NORM
  }

  /** Returns the function from a problem's Aᴴy to its factor. */
  ToDoubleFunction<ComplexArray> plan(Acquisition first) {
    if (rule == Rule.IMAGE_NORM) {
      return images -> over(ArrayMath.norm(images));
    }
    double factor = rule == Rule.FACTOR ? value : over(first.norm());
    return _ -> factor;
  }

  private double over(double norm) {
    return norm > 0 ? value / norm : 1;
  }
}
