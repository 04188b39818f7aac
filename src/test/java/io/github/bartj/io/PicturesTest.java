package io.github.bartj.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.io.Geometry.Vector;
import io.github.bartj.io.Pictures.Style;
import java.awt.Color;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PicturesTest {
  private static final List<Vector> AXES =
      List.of(new Vector(1, 0, 0), new Vector(0, 1, 0), new Vector(0, 0, 1));

  @TempDir Path folder;

  /** However a plane is stored, the patient's left, back and feet go right or down. */
  @Test
  void everyPlaneIsDrawnAsRadiologistsViewIt() {
    Vector leftBackFeet = new Vector(1, 1, -1);
    for (int first = 0; first < 3; first++) {
      for (int second = 0; second < 3; second++) {
        for (int signs = 0; first != second && signs < 4; signs++) {
          Vector read = AXES.get(first).times((signs & 1) == 0 ? 2 : -2);
          Vector phase = AXES.get(second).times((signs & 2) == 0 ? 1 : -1);
          Geometry place = new Geometry(new Vector(0, 0, 0), read, phase, read.cross(phase), true);
          ComplexArray image = ComplexArray.zeros(Shape.of(4, 5));
          image.set(
              new Complex(1, 0),
              read.dot(leftBackFeet) > 0 ? 3 : 0,
              phase.dot(leftBackFeet) > 0 ? 4 : 0);
          BufferedImage picture = Pictures.draw(image).geometry(place).picture();
          int width = first < second ? 8 : 5;
          assertThat(picture.getWidth()).isEqualTo(width);
          assertThat(picture.getHeight()).isEqualTo(13 - width);
          assertThat(picture.getRaster().getSample(width - 1, 12 - width, 0)).isEqualTo(255);
        }
      }
    }
  }

  @Test
  void threePlanesMeetInTheMiddle() {
    ComplexArray volume = ComplexArray.zeros(Shape.of(16, 16, 16));
    volume.set(new Complex(1, 0), 8, 8, 8);
    BufferedImage picture = Pictures.draw(volume).as(Style.MAP).planes().picture();
    for (int plane = 0; plane < 3; plane++) {
      assertThat(rgb(picture, 256 * plane + 136, 136)).isEqualTo(ColourMap.RISING.rgb(1));
      assertThat(rgb(picture, 256 * plane + 120, 136)).isEqualTo(ColourMap.RISING.rgb(0));
    }
    assertThatThrownBy(() -> Pictures.draw(volume.slice(Axis.PHASE2, 0)).planes())
        .hasMessageContaining("need a volume");
  }

  @Test
  void zeroIsWhiteInAnyWindowAndSignsHaveTheirColours() {
    ComplexArray map = ComplexArray.ofReal(Shape.of(4), -10, 0, 40, Double.NaN);
    BufferedImage picture = Pictures.draw(map).as(Style.SIGNED).window(-10, 40).picture();
    Color[] seen = new Color[4];
    Arrays.setAll(seen, i -> new Color(rgb(picture, 32, 64 * i + 32)));
    assertThat(seen[0].getBlue()).isGreaterThan(seen[0].getRed() + 20);
    assertThat(List.of(seen[1].getRed(), seen[1].getBlue())).containsOnly(seen[1].getGreen());
    assertThat(seen[2].getRed()).isGreaterThan(seen[2].getBlue() + 100);
    assertThat(seen[3]).isEqualTo(Color.BLACK);
    assertThatThrownBy(
            () -> Pictures.draw(ComplexArray.random(map.shape(), 1)).as(Style.MAP).picture())
        .hasMessageContaining("complex");
  }

  @Test
  void aPhaseHasOneColourAndAWrapNoEdge() {
    ComplexArray values = ComplexArray.of(Shape.of(4), -1, 1e-4f, -1, -1e-4f, 0, 0.5f, 0, 0);
    BufferedImage phase = Pictures.draw(values).as(Style.PHASE).picture();
    BufferedImage both = Pictures.draw(values).as(Style.COMPLEX).picture();
    assertThat(rgb(phase, 0, 0)).isEqualTo(rgb(phase, 0, 64)).isEqualTo(rgb(both, 0, 0));
    assertThat(rgb(phase, 0, 128)).isEqualTo(ColourMap.CYCLIC.rgb(0.75));
    assertThat(lightness(rgb(both, 0, 128))).isLessThan(0.6 * lightness(rgb(phase, 0, 128)));
    assertThat(rgb(phase, 0, 192)).isZero();
  }

  /** Judged in CIELAB, which is not the space that the maps are made in. */
  @Test
  void lightnessChangesEvenly() {
    double[] rising = lightnesses(ColourMap.RISING);
    double[] diverging = lightnesses(ColourMap.DIVERGING);
    for (int i = 0; i < 10; i++) {
      assertThat(rising[i + 1] - rising[i]).isCloseTo((rising[10] - rising[0]) / 10, within(2.0));
      assertThat(diverging[i]).isCloseTo(diverging[10 - i], within(3.0));
      assertThat(lightnesses(ColourMap.CYCLIC)[i]).isCloseTo(71, within(3.0));
    }
  }

  @Test
  void anAnimationHasEveryFrameInOneWindow() throws IOException {
    Shape shape = Shape.of(4, 3).with(Axis.TIME, 3);
    ComplexArray frames = ComplexArray.generate(shape, at -> new Complex((double) at[10] + 1, 0));
    Path file = folder.resolve("a.gif");
    for (Style style : List.of(Style.GREY, Style.MAP)) {
      Geometry timed = Geometry.ofVoxelSize(1, 1, 1).withTimeStep(0.04);
      Pictures.draw(frames).as(style).geometry(timed).write(file);
      // A control block with a delay of 4 hundredths, and the block that asks for a loop.
      assertThat(Files.readString(file, ISO_8859_1)).contains("!\371\4\0\4\0", "NETSCAPE2.0");
      ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
      try (ImageInputStream stream = ImageIO.createImageInputStream(file.toFile())) {
        reader.setInput(stream);
        assertThat(reader.getNumImages(true)).isEqualTo(3);
        for (int frame = 0; frame < 3; frame++) {
          Color seen = new Color(rgb(reader.read(frame), 0, 0));
          int grey = 0x010101 * 85 * (frame + 1);
          Color meant =
              new Color(style == Style.GREY ? grey : ColourMap.RISING.rgb((frame + 1) / 3.0));
          assertThat(seen.getGreen()).isCloseTo(meant.getGreen(), within(3));
        }
      }
    }
  }

  private static double[] lightnesses(ColourMap map) {
    return IntStream.rangeClosed(0, 10).mapToDouble(i -> lightness(map.rgb(i / 10.0))).toArray();
  }

  private static double lightness(int rgb) {
    float[] xyz =
        new Color(rgb).getColorComponents(ColorSpace.getInstance(ColorSpace.CS_CIEXYZ), null);
    return 116 * Math.cbrt(xyz[1]) - 16;
  }

  private static int rgb(BufferedImage picture, int x, int y) {
    return picture.getRGB(x, y) & 0xffffff;
  }
}
