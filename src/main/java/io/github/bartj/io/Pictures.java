package io.github.bartj.io;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.PendingFile;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferByte;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * Arrays as grey pictures, which notebooks display. Of the axes whose size is above 1, the first
 * runs downwards and the second to the right, as in {@code bart toimg}. Any others give a montage,
 * filled row by row.
 */
public final class Pictures {
  private static final long MAX_ELEMENTS = 1L << 28;
  private static final double WHITE_QUANTILE = 0.995;
  private static final int QUANTILE_SAMPLES = 1 << 20;

  private Pictures() {}

  /**
   * Shows a complex array as {@link #magnitude(ComplexArray)} does, and a real one with its signs:
   * black is then the 99.5th percentile of the negative values, and white that of the positive.
   */
  public static BufferedImage of(ComplexArray array) {
    float[] parts = parts(array);
    float[] values = new float[parts.length / 2];
    for (int i = 0; i < values.length; i++) {
      if (parts[2 * i + 1] != 0) {
        return fromZero(array.shape(), magnitudes(parts));
      }
      values[i] = parts[2 * i];
    }
    double black = -reach(values, -1);
    return black == 0
        ? fromZero(array.shape(), values)
        : montage(array.shape(), values, black, reach(values, 1));
  }

  /** Shows magnitudes from 0 to the 99.5th percentile. One that is not a number is black. */
  public static BufferedImage magnitude(ComplexArray array) {
    return fromZero(array.shape(), magnitudes(parts(array)));
  }

  /** Shows magnitudes between those that are to be black and white. */
  public static BufferedImage magnitude(ComplexArray array, double black, double white) {
    if (!(black < white)) {
      throw new IllegalArgumentException(
          "black (" + black + ") must be below white (" + white + ")");
    }
    return montage(array.shape(), magnitudes(parts(array)), black, white);
  }

  /** Writes a picture as PNG. A file that exists is replaced once the new one is whole. */
  public static void write(Path file, BufferedImage picture) throws IOException {
    try (PendingFile output = new PendingFile(file)) {
      encode(output, file, picture);
      output.commit();
    } catch (IOException e) {
      throw PendingFile.named(file, e);
    }
  }

  static void encode(PendingFile output, Path file, BufferedImage picture) throws IOException {
    // ImageIO would hide the cause of a failure to write, and its default stream needs a folder.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(bytes)) {
      if (!ImageIO.write(picture, "png", stream)) {
        throw new IOException(file + ": PNG cannot hold this kind of picture");
      }
    }
    output.write(ByteBuffer.wrap(bytes.toByteArray()));
  }

  private static BufferedImage fromZero(Shape shape, float[] values) {
    double white = reach(values, 1);
    return montage(shape, values, 0, white > 0 ? white : 1);
  }

  private static float[] parts(ComplexArray array) {
    if (array.shape().elements() > MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          array + " has more than 2^28 elements, too many for one picture; take slices of it");
    }
    return array.toFloatArray();
  }

  private static float[] magnitudes(float[] parts) {
    float[] magnitudes = new float[parts.length / 2];
    for (int i = 0; i < magnitudes.length; i++) {
      double real = parts[2 * i];
      double imaginary = parts[2 * i + 1];
      magnitudes[i] = (float) Math.sqrt(real * real + imaginary * imaginary);
    }
    return magnitudes;
  }

  /**
   * How far the values of one sign go, or 0 if there are none. Zeros are left out, so that neither
   * a mask nor undersampling shifts the window.
   */
  private static double reach(float[] values, int sign) {
    float[] sample = new float[Math.min(values.length, QUANTILE_SAMPLES)];
    int step = Math.ceilDiv(values.length, sample.length);
    int count = 0;
    for (int first = 0; first < values.length; first += step) {
      for (int i = first; i < Math.min(first + step, values.length); i++) {
        if (sign * values[i] > 0 && Float.isFinite(values[i])) {
          sample[count++] = sign * values[i];
          break;
        }
      }
    }
    Arrays.sort(sample, 0, count);
    return count == 0 ? 0 : sample[(int) (WHITE_QUANTILE * count)];
  }

  private static BufferedImage montage(Shape shape, float[] values, double black, double white) {
    Axis[] axes = shape.axes();
    int height = axes.length > 0 ? (int) shape.size(axes[0]) : 1;
    int width = axes.length > 1 ? (int) shape.size(axes[1]) : 1;
    int tiles = values.length / (height * width);
    int rows = (int) Math.sqrt(tiles);
    int columns = Math.ceilDiv(tiles, rows);
    BufferedImage picture =
        new BufferedImage(columns * width, rows * height, BufferedImage.TYPE_BYTE_GRAY);
    byte[] pixels = ((DataBufferByte) picture.getRaster().getDataBuffer()).getData();
    int next = 0;
    for (int tile = 0; tile < tiles; tile++) {
      int corner = tile / columns * height * picture.getWidth() + tile % columns * width;
      for (int x = 0; x < width; x++) {
        for (int y = 0; y < height; y++) {
          long grey = Math.round(255 * (values[next++] - black) / (white - black));
          pixels[corner + y * picture.getWidth() + x] = (byte) Math.clamp(grey, 0, 255);
        }
      }
    }
    return picture;
  }
}
