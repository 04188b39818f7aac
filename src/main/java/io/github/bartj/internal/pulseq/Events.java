package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Pulse.Envelope;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pulses, gradients and sampling windows that blocks name, by their IDs. */
final class Events {
  private static final double MICROSECOND = 1e-6;
  private static final double NANOSECOND = 1e-9;

  /** Stands for a time shape where a gradient has samples at half the raster. */
  private static final int OVERSAMPLED = -1;

  final Map<Integer, Pulse> pulses = new HashMap<>();
  final Map<Integer, Gradient> gradients = new HashMap<>(Map.of(0, Gradient.NONE));
  final Map<Integer, Window> windows = new HashMap<>();

  private final Shapes shapes;

  /** Whether the tables have the columns of version 1.5. */
  private final boolean wide;

  private final Map<List<String>, Envelope> envelopes = new HashMap<>();
  private final Map<List<Double>, Waveform> waveforms = new HashMap<>();

  /** An ADC event. Each sample is taken in the middle of its dwell time. */
  record Window(int samples, double dwell, double delay, double phase) {
    double time(double sample) {
      return delay + (sample + 0.5) * dwell;
    }

    double end() {
      return delay + samples * dwell;
    }
  }

  Events(SequenceText text, boolean wide, double pulseRaster, double gradientRaster)
      throws IOException {
    this.shapes = new Shapes(text);
    this.wide = wide;
    text.read("RF", row -> row.define(0, pulses, pulse(row, pulseRaster)));
    text.read("GRADIENTS", row -> row.define(0, gradients, shaped(row, gradientRaster)));
    text.read("TRAP", row -> row.define(0, gradients, trapezoid(row)));
    text.read("ADC", row -> row.define(0, windows, window(row)));
  }

  private Pulse pulse(Row row, double raster) throws IOException {
    List<String> key = row.withColumns(wide ? 12 : 8).words().subList(2, 5);
    Envelope envelope = envelopes.get(key);
    if (envelope == null) {
      envelope = envelope(row, raster);
      envelopes.put(key, envelope);
    }
    double delay = row.time(wide ? 6 : 5, MICROSECOND);
    return new Pulse(
        delay + (wide ? row.number(5) * MICROSECOND : envelope.peak()),
        delay + envelope.end(),
        360 * Math.abs(row.number(1)) * envelope.area(),
        row.number(wide ? 9 : 6),
        row.number(wide ? 10 : 7),
        wide ? row.word(11).charAt(0) : Pulse.UNDEFINED);
  }

  private Envelope envelope(Row row, double raster) throws IOException {
    double[] magnitudes = shapes.named(row, 2);
    double[] phases = row.whole(3) == 0 ? new double[magnitudes.length] : shapes.named(row, 3);
    if (phases.length != magnitudes.length) {
      throw row.damaged("names shapes of different lengths");
    }
    if (row.whole(4) != 0) {
      return Envelope.of(magnitudes, phases, shapes.times(row, 4, phases.length, raster), 0);
    }
    double[] times = new double[phases.length];
    Arrays.setAll(times, i -> (i + 0.5) * raster);
    return Envelope.of(magnitudes, phases, times, raster / 2);
  }

  private Gradient shaped(Row row, double raster) throws IOException {
    int shape = row.withColumns(wide ? 7 : 5).words().size() - 3;
    double amplitude = row.number(1);
    int timing = row.whole(shape + 1);
    boolean hasEnds = wide && timing == OVERSAMPLED && amplitude != 0;
    double first = hasEnds ? row.number(2) / amplitude : 0;
    double last = hasEnds ? row.number(3) / amplitude : 0;
    List<Double> key = List.of(row.number(shape), (double) timing, first, last);
    Waveform waveform = waveforms.get(key);
    if (waveform == null) {
      double[] samples = shapes.named(row, shape);
      waveform =
          switch (timing) {
            case 0 -> Waveform.ofCells(samples, raster);
            case OVERSAMPLED -> between(first, samples, last, raster / 2);
            default ->
                Waveform.through(shapes.times(row, shape + 1, samples.length, raster), samples);
          };
      waveforms.put(key, waveform);
    }
    return new Gradient(amplitude, row.time(shape + 2, MICROSECOND), waveform);
  }

  private static Waveform between(double first, double[] samples, double last, double step) {
    double[] values = new double[samples.length + 2];
    values[0] = first;
    System.arraycopy(samples, 0, values, 1, samples.length);
    values[samples.length + 1] = last;
    double[] times = new double[values.length];
    Arrays.setAll(times, i -> i * step);
    return Waveform.through(times, values);
  }

  private Gradient trapezoid(Row row) throws IOException {
    double risen = row.withColumns(6).time(2, MICROSECOND);
    double falls = risen + row.time(3, MICROSECOND);
    double[] times = {0, risen, falls, falls + row.time(4, MICROSECOND)};
    return new Gradient(
        row.number(1),
        row.time(5, MICROSECOND),
        Waveform.through(times, new double[] {0, 1, 1, 0}));
  }

  private Window window(Row row) throws IOException {
    row.withColumns(wide ? 9 : 6);
    if (row.whole(1) < 1 || row.number(2) == 0) {
      throw row.damaged("has an ADC without samples");
    }
    return new Window(
        row.whole(1), row.time(2, NANOSECOND), row.time(3, MICROSECOND), row.number(wide ? 7 : 5));
  }
}
