package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.PendingFile;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * Arrays as pictures, which notebooks display. Without a geometry, of the axes whose size is above
 * 1 the first runs downwards and the second to the right, as in {@code bart toimg}. Any others give
 * a montage, filled row by row.
 */
public final class Pictures {
  /** What a picture shows. Those in colour have a colour bar. */
  public enum Style {
    /** Magnitudes from black to white; but real numbers with their signs. */
    GREY,
    /** Magnitudes from black to white. */
    MAGNITUDE,
    /** The phase, as a circle of hues. */
    PHASE,
    /** The phase as hue, and the magnitude as brightness. */
    COMPLEX,
    /** Real numbers from blue through white at zero to red, as for a field map. */
    SIGNED,
    /** Real numbers from violet to yellow, as for a map of a relaxation time. */
    MAP;

    /** Returns the name as the command line spells it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private Pictures() {}

  /** Begins a picture in colour, with a geometry, of three planes, or of frames. */
  public static Drawing draw(ComplexArray array) {
    return new Drawing(array);
  }

  /**
   * Shows a complex array as {@link #magnitude(ComplexArray)} does, and a real one with its signs:
   * black is then the 99.5th percentile of the negative values, and white that of the positive.
   */
  public static BufferedImage of(ComplexArray array) {
    return draw(array).picture();
  }

  /** Shows magnitudes from 0 to the 99.5th percentile. One that is not a number is black. */
  public static BufferedImage magnitude(ComplexArray array) {
    return draw(array).as(Style.MAGNITUDE).picture();
  }

  /** Shows magnitudes between those that are to be black and white. */
  public static BufferedImage magnitude(ComplexArray array, double black, double white) {
    return draw(array).as(Style.MAGNITUDE).window(black, white).picture();
  }

  /** Returns whether a name is that of a picture or an animation. */
  public static boolean isPicture(Path file) {
    return PictureFormat.of(file).isPresent();
  }

  /** Writes a picture as PNG. A file that exists is replaced once the new one is whole. */
  public static void write(Path file, BufferedImage picture) throws IOException {
    try (PendingFile output = new PendingFile(file)) {
      PictureEncoders.writePng(output, file, picture);
      output.commit();
    } catch (IOException e) {
      throw PendingFile.named(file, e);
    }
  }
}
