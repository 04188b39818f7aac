package io.github.bartj.linop;

import io.github.bartj.array.ComplexArray;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The views that an operator takes of its callers' arrays, remembered so that a solver's loop makes
 * no garbage. They are held weakly, so a forgotten array is still collected.
 */
final class ViewCache {
  /** More arrays than a solver passes to one operator. */
  private static final int CAPACITY = 8;

  private record Entry(ComplexArray array, ComplexArray[] views) {}

  private final Function<ComplexArray, ComplexArray[]> maker;
  private final List<WeakReference<Entry>> entries = new ArrayList<>();

  ViewCache(Function<ComplexArray, ComplexArray[]> maker) {
    this.maker = maker;
  }

  static ViewCache single(UnaryOperator<ComplexArray> maker) {
    return new ViewCache(array -> new ComplexArray[] {maker.apply(array)});
  }

  ComplexArray first(ComplexArray array) {
    return all(array)[0];
  }

  ComplexArray[] all(ComplexArray array) {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i).get();
      if (entry != null && entry.array.equals(array)) {
        return entry.views;
      }
    }
    if (entries.size() == CAPACITY) {
      entries.removeFirst();
    }
    ComplexArray[] views = maker.apply(array);
    entries.add(new WeakReference<>(new Entry(array, views)));
    return views;
  }
}
