package io.github.bartj.internal.pulseq;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The lists of samples that events name. A compressed one holds runs of its differences. */
final class Shapes {
  /** For the samples of all shapes, and again for those of all events that are made of them. */
  private static final int MAX_SAMPLES = 1 << 24;

  private final Map<Integer, double[]> known = new HashMap<>();
  private long stored;
  private long used;

  private @Nullable Row heading;
  private int count;
  private DoubleStream.Builder values = DoubleStream.builder();

  Shapes(SequenceText text) throws IOException {
    text.read("SHAPES", this::add);
    finish();
  }

  /** The shape that a column names. */
  double[] named(Row row, int column) throws IOException {
    double[] shape = row.named(column, known, "shape");
    used = counted(row, used + shape.length);
    return shape;
  }

  /** The times, in seconds, of a shape with so many samples. */
  double[] times(Row row, int column, int samples, double raster) throws IOException {
    double[] times = named(row, column).clone();
    for (int i = 0; i < times.length; i++) {
      times[i] *= raster;
      if (times.length != samples || times[i] < (i == 0 ? 0 : times[i - 1])) {
        throw row.damaged("names times that fall, or that are not one for each sample");
      }
    }
    return times;
  }

  private void add(Row row) throws IOException {
    switch (row.word(0)) {
      case "shape_id" -> {
        finish();
        heading = row;
        count = 0;
        values = DoubleStream.builder();
      }
      case "num_samples" -> {
        count = row.whole(1);
        stored = counted(row, stored + Math.max(0, count));
      }
      default -> values.add(row.withColumns(1).number(0));
    }
  }

  private static long counted(Row row, long samples) throws IOException {
    if (samples > MAX_SAMPLES) {
      throw new IOException(row.file() + ": its shapes exceed the limit of 2^24 samples");
    }
    return samples;
  }

  private void finish() throws IOException {
    Row row = heading;
    if (row != null) {
      double[] given = values.build().toArray();
      row.define(1, known, given.length == count && count > 0 ? given : expanded(row, given));
    }
  }

  /** A value that stands twice is followed by the number of its further repeats. */
  private double[] expanded(Row row, double[] packed) throws IOException {
    double[] samples = new double[Math.max(count, 1)];
    long done = 0;
    double sum = 0;
    for (int i = 0; i < packed.length && done <= count; ) {
      boolean run = i + 2 < packed.length && packed[i] == packed[i + 1];
      long end = done + (run ? 2 + Math.round(Math.abs(packed[i + 2])) : 1);
      for (long at = done; at < Math.min(end, count); at++) {
        sum += packed[i];
        samples[(int) at] = sum;
      }
      done = end;
      i += run ? 3 : 1;
    }
    if (done != samples.length || count < 1) {
      throw row.damaged("starts a shape that does not have its " + count + " samples");
    }
    return samples;
  }
}
