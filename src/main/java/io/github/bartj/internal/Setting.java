package io.github.bartj.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process-wide value that comes from a setter, else an environment variable, else a default. */
public final class Setting<T> {
  private static final Map<String, Object> ASSIGNED = new ConcurrentHashMap<>();

  private final String variable;
  private final Function<String, T> parser;
  private final Supplier<T> fallback;
  private final List<Consumer<T>> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable T value;
  private volatile boolean chosen;

  /** The parser throws {@link IllegalArgumentException} with the choices in its message. */
  public Setting(String variable, Function<String, T> parser, Supplier<T> fallback) {
    this.variable = variable;
    this.parser = parser;
    this.fallback = fallback;
  }

  /** What the setters were given, as the environment variables that tell a child process. */
  public static Map<String, String> assigned() {
    Map<String, String> variables = new HashMap<>();
    ASSIGNED.forEach((name, value) -> variables.put(name, spelling(value)));
    return variables;
  }

  private static String spelling(Object value) {
    if (value instanceof Boolean on) {
      return on ? "on" : "off";
    }
    return value instanceof SimdLevel level ? level.label() : value.toString();
  }

  public T get() {
    T known = value;
    return known != null ? known : resolve();
  }

  /** Whether the user gave the value, as opposed to leaving the default. */
  public boolean isChosen() {
    get();
    return chosen;
  }

  public synchronized void set(T next) {
    chosen = true;
    value = next;
    ASSIGNED.put(variable, next);
    listeners.forEach(listener -> listener.accept(next));
  }

  /** Returns what restores the present state, without reading a variable that may be wrong. */
  public synchronized Runnable snapshot() {
    T former = value;
    boolean wasChosen = chosen;
    return () -> {
      synchronized (this) {
        value = former;
        chosen = wasChosen;
      }
    };
  }

  /** Calls the listener, on the setter's thread, after each later {@link #set}. */
  public void onChange(Consumer<T> listener) {
    listeners.add(listener);
  }

  private synchronized T resolve() {
    T known = value;
    if (known == null) {
      String text = System.getenv(variable);
      chosen = text != null && !text.isBlank();
      known = text != null && chosen ? parse(text) : fallback.get();
      value = known;
    }
    return known;
  }

  private T parse(String text) {
    try {
      return parser.apply(text.strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(variable + "=" + text + ": " + e.getMessage(), e);
    }
  }
}
