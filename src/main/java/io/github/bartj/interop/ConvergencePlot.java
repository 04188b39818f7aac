package io.github.bartj.interop;

import io.github.bartj.solve.Progress;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * Records a number after each iteration of one or more solvers, and draws the curves on a
 * logarithmic scale. Any thread may use it.
 *
 * {@snippet :
 * ConvergencePlot plot = new ConvergencePlot();
 * ComplexArray image = Pics.of(kspace, maps).onIteration(plot.curve("CG")).run();
 * Pictures.write(Path.of("convergence.png"), plot.picture());
 * }
 */
public final class ConvergencePlot {
  private static final int WIDTH = 720;
  private static final int HEIGHT = 440;
  private static final int LEFT = 60;
  private static final int RIGHT = WIDTH - 24;
  private static final int TOP = 16;
  private static final int BOTTOM = HEIGHT - 48;
  private static final int MOST_TICKS = 10;

  /** Okabe and Ito's colours, which stay apart under colour blindness. */
  private static final int[] COLOURS = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9};

  private final Map<String, List<Double>> curves = new LinkedHashMap<>();

  /** Makes a plot without curves. */
  public ConvergencePlot() {}

  /** Returns a listener that records a solver's relative residual under a new label. */
  public Consumer<Progress> curve(String label) {
    return curve(label, Progress::residual);
  }

  /** Returns a listener that records any measure, such as the error against a reference. */
  public synchronized Consumer<Progress> curve(String label, ToDoubleFunction<Progress> measure) {
    List<Double> values = new ArrayList<>();
    if (curves.putIfAbsent(label, values) != null) {
      throw new IllegalArgumentException("the plot already has a curve '" + label + "'");
    }
    return progress -> append(values, measure.applyAsDouble(progress));
  }

  private synchronized void append(List<Double> values, double value) {
    values.add(value);
  }

  /** Returns what a curve has recorded so far. */
  public synchronized double[] values(String label) {
    List<Double> values = curves.get(label);
    if (values == null) {
      throw new IllegalArgumentException("no curve '" + label + "' is among " + curves.keySet());
    }
    return values.stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** Draws the curves as they are now. A value that is not positive and finite leaves a gap. */
  public synchronized BufferedImage picture() {
    BufferedImage picture = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = picture.createGraphics();
    try {
      pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
      pen.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 13));
      pen.setColor(Color.WHITE);
      pen.fillRect(0, 0, WIDTH, HEIGHT);
      Frame frame = frame();
      frame.drawAxes(pen);
      pen.setStroke(new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
      int index = 0;
      for (Map.Entry<String, List<Double>> curve : curves.entrySet()) {
        pen.setColor(new Color(COLOURS[index++ % COLOURS.length]));
        pen.draw(frame.path(curve.getValue()));
        write(pen, curve.getKey(), RIGHT - 10, TOP + 20.0 * index, 1);
      }
    } finally {
      pen.dispose();
    }
    return picture;
  }

  private Frame frame() {
    DoubleSummaryStatistics decades =
        curves.values().stream()
            .flatMap(List::stream)
            .mapToDouble(Math::log10)
            .filter(Double::isFinite)
            .summaryStatistics();
    int lowest = decades.getCount() == 0 ? -1 : (int) Math.floor(decades.getMin());
    int highest = decades.getCount() == 0 ? 0 : (int) Math.ceil(decades.getMax());
    int longest = curves.values().stream().mapToInt(List::size).max().orElse(0);
    return new Frame(Math.max(longest, 1), lowest, Math.max(highest, lowest + 1));
  }

  /** The share of the text that lies to the left of x is the alignment. */
  private static void write(Graphics2D pen, String text, double x, double y, double alignment) {
    pen.drawString(
        text, (float) (x - alignment * pen.getFontMetrics().stringWidth(text)), (float) y);
  }

  /** The iterations and the powers of ten that the axes span. */
  private record Frame(int iterations, int lowest, int highest) {
    double x(double iteration) {
      return LEFT + (RIGHT - LEFT) * iteration / iterations;
    }

    double y(double decade) {
      return BOTTOM - (BOTTOM - TOP) * (decade - lowest) / (highest - lowest);
    }

    void drawAxes(Graphics2D pen) {
      for (int decade = highest; decade >= lowest; decade -= tick(highest - lowest)) {
        pen.setColor(Color.LIGHT_GRAY);
        pen.drawLine(LEFT, (int) y(decade), RIGHT, (int) y(decade));
        pen.setColor(Color.BLACK);
        write(pen, decade == 0 ? "1" : "1e" + decade, LEFT - 8, y(decade) + 5, 1);
      }
      for (int iteration = 0; iteration <= iterations; iteration += tick(iterations)) {
        pen.drawLine((int) x(iteration), BOTTOM, (int) x(iteration), BOTTOM + 4);
        write(pen, Integer.toString(iteration), x(iteration), BOTTOM + 19, 0.5);
      }
      pen.drawRect(LEFT, TOP, RIGHT - LEFT, BOTTOM - TOP);
      write(pen, "iteration", (LEFT + RIGHT) / 2.0, HEIGHT - 10, 0.5);
    }

    Path2D path(List<Double> values) {
      Path2D path = new Path2D.Double();
      boolean joined = false;
      for (int i = 0; i < values.size(); i++) {
        double y = y(Math.log10(values.get(i)));
        if (Double.isFinite(y)) {
          if (!joined) {
            path.moveTo(x(i + 1), y);
          }
          path.lineTo(x(i + 1), y);
        }
        joined = Double.isFinite(y);
      }
      return path;
    }

    /** The least of 1, 2, 5, 10, 20 and so on that gives few enough ticks. */
    private static int tick(int span) {
      int tick = 1;
      for (int i = 0; span / tick > MOST_TICKS; i++) {
        tick = i % 3 == 1 ? tick / 2 * 5 : tick * 2;
      }
      return tick;
    }
  }
}
