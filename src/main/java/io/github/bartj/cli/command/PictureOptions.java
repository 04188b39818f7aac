package io.github.bartj.cli.command;

import io.github.bartj.io.Drawing;
import io.github.bartj.io.Pictures.Style;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command draws a picture. */
final class PictureOptions {
  @Option(
      names = "--style",
      paramLabel = "NAME",
      description = "Of a picture: grey, magnitude, phase, complex, signed or map.")
  @Nullable Style style;

  @Option(
      names = "--window",
      paramLabel = "LOW:HIGH",
      description = "The values at the ends of its scale.")
  @Nullable String window;

  @Option(
      names = "--unit",
      paramLabel = "TEXT",
      description = "The unit of its colour bar. A grey picture has a bar only with this.")
  @Nullable String unit;

  @Option(names = "--planes", description = "Draw the three planes through a volume's middle.")
  boolean planes;

  boolean any() {
    return style != null || window != null || unit != null || planes;
  }

  Drawing configure(Drawing drawing) {
    if (style != null) {
      drawing.as(style);
    }
    if (window != null) {
      String[] ends = window.split(":", -1);
      try {
        if (ends.length != 2) {
          throw new NumberFormatException();
        }
        drawing.window(Double.parseDouble(ends[0]), Double.parseDouble(ends[1]));
      } catch (NumberFormatException e) {
        throw new IllegalArgumentException(
            "--window takes two numbers, such as -100:100, not '" + window + "'", e);
      }
    }
    if (unit != null) {
      drawing.colourBar(unit);
    }
    return planes ? drawing.planes() : drawing;
  }
}
