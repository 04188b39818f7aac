package io.github.bartj.io;

import io.github.bartj.io.Pictures.Style;
import java.awt.Color;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/** Puts a colour bar beside a picture, and the patient's sides at its edges. */
final class Legend {
  /** The room for a line of text. */
  static final int MARGIN = 18;

  private static final int BAR_WIDTH = 14;
  private static final int LEAST_BAR_HEIGHT = 120;
  private static final int MOST_BAR_HEIGHT = 512;
  private static final int MOST_INTERVALS = 6;
  private static final int TICK = 4;
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

  private Legend() {}

  /** Names the sides at the left of and above a plane that is drawn in this box. */
  static void nameSides(BufferedImage picture, Plane plane, int x, int y, int width, int height) {
    Graphics2D pen = pen(picture);
    pen.drawString(plane.right().start(), x - MARGIN + 5, y + height / 2 + TICK);
    pen.drawString(plane.down().start(), x + width / 2 - TICK, y - TICK);
    pen.dispose();
  }

  static BufferedImage withBar(BufferedImage picture, Palette palette, String unit) {
    boolean hues = palette.style() == Style.COMPLEX;
    double low = hues ? -Math.PI : palette.low();
    double high = hues ? Math.PI : palette.high();
    String title = unit.isEmpty() && (hues || palette.style() == Style.PHASE) ? "rad" : unit;
    Map<String, Double> ticks = ticks(low, high);
    Graphics2D measuring = pen(picture);
    FontMetrics font = measuring.getFontMetrics();
    measuring.dispose();
    int widest = ticks.keySet().stream().mapToInt(font::stringWidth).max().orElse(0);
    int room = Math.max(BAR_WIDTH + 2 * TICK + widest, font.stringWidth(title));
    int left = picture.getWidth() + MARGIN / 2;
    int top = MARGIN + MARGIN / 2;
    int height = Math.clamp(picture.getHeight() - 2L * top, LEAST_BAR_HEIGHT, MOST_BAR_HEIGHT);
    BufferedImage whole =
        new BufferedImage(
            left + room + MARGIN / 2,
            Math.max(picture.getHeight(), height + 2 * top),
            BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = pen(whole);
    pen.drawImage(picture, 0, 0, null);
    pen.drawString(title, left, MARGIN - TICK);
    ticks.forEach(
        (text, value) -> {
          int y = top + (int) Math.round((height - 1) * (high - value) / (high - low));
          pen.fillRect(left + BAR_WIDTH, y, TICK, 1);
          pen.drawString(text, left + BAR_WIDTH + 2 * TICK, y + TICK);
        });
    for (int y = 0; y < height; y++) {
      pen.setColor(new Color(palette.onBar(high - (high - low) * y / (height - 1))));
      pen.fillRect(left, top + y, BAR_WIDTH, 1);
    }
    pen.dispose();
    return whole;
  }

  /** Multiples of 1, 2 or 5 times a power of ten, by their texts. */
  private static Map<String, Double> ticks(double low, double high) {
    double least = (high - low) / MOST_INTERVALS;
    int exponent = (int) Math.floor(Math.log10(least));
    double leading = least / Math.pow(10, exponent);
    BigDecimal step =
        BigDecimal.valueOf(leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10, -exponent);
    Map<String, Double> ticks = new LinkedHashMap<>();
    long first = (long) Math.ceil(low / step.doubleValue() - 1e-6);
    for (long n = first; n <= first + MOST_INTERVALS; n++) {
      BigDecimal value = step.multiply(BigDecimal.valueOf(n)).stripTrailingZeros();
      if (value.doubleValue() <= high + 1e-6 * step.doubleValue()) {
        ticks.put(
            n == 0 || Math.abs(exponent) < 5
                ? value.toPlainString()
                : value.unscaledValue() + "e" + -value.scale(),
            value.doubleValue());
      }
    }
    return ticks;
  }

  private static Graphics2D pen(BufferedImage picture) {
    Graphics2D pen = picture.createGraphics();
    pen.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    pen.setFont(FONT);
    pen.setColor(Color.WHITE);
    return pen;
  }
}
