package io.github.bartj.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.mri.Pics;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConvergencePlotTest {
  @Test
  void drawsAGeometricDecayAsAStraightLine() {
    ConvergencePlot plot = new ConvergencePlot();
    Shape shape = Shape.of(12, 10, 1, 2);
    try (ComplexArray kspace = ComplexArray.random(shape, 1);
        ComplexArray maps = ComplexArray.random(shape, 2)) {
      var decay = plot.curve("decay", progress -> Math.pow(0.1, progress.iteration()));
      var undefined = plot.curve("undefined", progress -> progress.iteration() % 2 - 1);
      Pics.of(kspace, maps)
          .iterations(6)
          .onIteration(decay.andThen(undefined).andThen(plot.curve("CG")))
          .run()
          .close();
    }
    double[] residuals = plot.values("CG");
    assertThat(residuals).hasSize(6);
    assertThat(residuals[5]).isBetween(0.0, residuals[0] / 2);

    BufferedImage picture = plot.picture();
    int[] rows = IntStream.of(200, 350, 500).map(x -> rowOfFirstCurve(picture, x)).toArray();
    assertThat(rows[1] - rows[0]).isGreaterThan(30);
    assertThat(rows[0] - 2 * rows[1] + rows[2]).isBetween(-2, 2);
  }

  private static boolean isBlue(Color colour) {
    return colour.getBlue() > colour.getGreen() + 30 && colour.getGreen() > colour.getRed() + 30;
  }

  private static int rowOfFirstCurve(BufferedImage picture, int x) {
    return IntStream.range(0, picture.getHeight())
        .filter(y -> isBlue(new Color(picture.getRGB(x, y))))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void drawsBeforeTheFirstIterationAndRefusesALabelTwice() {
    ConvergencePlot plot = new ConvergencePlot();
    plot.curve("CG");
    assertThat(plot.picture().getWidth()).isPositive();
    assertThatIllegalArgumentException().isThrownBy(() -> plot.curve("CG"));
  }
}
