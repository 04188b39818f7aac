package io.github.bartj.internal.pulseq;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The words of one line of a sequence. Failures name the line, but never quote it. */
record Row(Path file, int line, List<String> words) {
  /** Far above any amplitude, and far enough below overflow for products of several. */
  private static final double LARGEST = 1e15;

  Row withColumns(int count) throws IOException {
    if (words.size() != count) {
      throw damaged("has " + words.size() + " columns, not " + count);
    }
    return this;
  }

  String word(int column) throws IOException {
    if (column >= words.size()) {
      throw damaged("has too few columns");
    }
    return words.get(column);
  }

  double number(int column) throws IOException {
    try {
      double value = Double.parseDouble(word(column));
      if (Math.abs(value) < LARGEST) {
        return value;
      }
    } catch (NumberFormatException _) {
      // Refused below, like a number that is out of range.
    }
    throw damaged("has no usable number in column " + (column + 1));
  }

  int whole(int column) throws IOException {
    double value = number(column);
    if (value != (int) value) {
      throw damaged("has no whole number in column " + (column + 1));
    }
    return (int) value;
  }

  /** A time in seconds, from a column that counts in the given unit. */
  double time(int column, double unit) throws IOException {
    double count = number(column);
    if (count < 0) {
      throw damaged("has a negative time in column " + (column + 1));
    }
    return count * unit;
  }

  /** What a column names by its ID. */
  <T> T named(int column, Map<Integer, T> known, String kind) throws IOException {
    T found = known.get(whole(column));
    if (found == null) {
      throw damaged("names " + kind + " " + whole(column) + ", which the file does not define");
    }
    return found;
  }

  /** Files a value under the ID in a column. */
  <T> void define(int column, Map<Integer, T> known, T value) throws IOException {
    if (known.put(whole(column), value) != null) {
      throw damaged("repeats the ID " + whole(column));
    }
  }

  IOException damaged(String problem) {
    return new IOException(file + ": is cut short or damaged: line " + line + " " + problem);
  }
}
