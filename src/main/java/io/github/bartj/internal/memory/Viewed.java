package io.github.bartj.internal.memory;

import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The base of the public array class, through which the library alone reaches an array's view. */
public abstract class Viewed {
  private static volatile @Nullable BiFunction<View, Boolean, Viewed> factory;

  final View view;
  final boolean owner;

  protected Viewed(View view, boolean owner) {
    this.view = view;
    this.owner = owner;
  }

  /** Whether closing the array closes its buffer. */
  protected final boolean isOwner() {
    return owner;
  }

  protected static void register(BiFunction<View, Boolean, Viewed> arrayFactory) {
    factory = arrayFactory;
  }

  /** Makes a public array of a view. An owner closes the view's buffer when it is closed. */
  public static <T extends Viewed> T array(Class<T> type, View view, boolean owner) {
    if (factory == null) {
      try {
        MethodHandles.lookup().ensureInitialized(type);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
    return type.cast(Objects.requireNonNull(factory).apply(view, owner));
  }
}
