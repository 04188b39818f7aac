package io.github.bartj.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process-wide value that comes from a setter, else an environment variable, else a default. */
public final class Setting<T> {
  private static final Map<String, Object> ASSIGNED = new ConcurrentHashMap<>();
  private static final List<Setting<?>> ALL = new CopyOnWriteArrayList<>();

  private final String variable;
  private final Function<String, T> parser;
  private final Supplier<T> fallback;
  private final List<Consumer<T>> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable T value;
  private volatile boolean chosen;

  /** What the variable held when the value was read from it. */
  private @Nullable String text;

  /** The parser throws {@link IllegalArgumentException} with the choices in its message. */
  public Setting(String variable, Function<String, T> parser, Supplier<T> fallback) {
    this.variable = variable;
    this.parser = parser;
    this.fallback = fallback;
    ALL.add(this);
  }

  /** Forgets what the setters were given, and each value whose variable has changed since. */
  public static void startAfresh() {
    for (Setting<?> setting : ALL) {
      setting.forgetIfStale();
    }
  }

  private synchronized void forgetIfStale() {
    T former = value;
    boolean wasAssigned = ASSIGNED.remove(variable) != null;
    if (former != null && (wasAssigned || !Objects.equals(text, System.getenv(variable)))) {
      value = null;
      announce(former);
    }
  }

  private void announce(T changed) {
    for (Consumer<T> listener : listeners) {
      listener.accept(changed);
    }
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
    announce(next);
  }

  /** Returns what restores the present state, without reading a variable that may be wrong. */
  public synchronized Runnable snapshot() {
    T former = value;
    boolean wasChosen = chosen;
    Object assigned = ASSIGNED.get(variable);
    return () -> {
      synchronized (this) {
        T dropped = value;
        value = former;
        chosen = wasChosen;
        ASSIGNED.compute(variable, (_, _) -> assigned);
        if (dropped != null) {
          announce(dropped);
        }
      }
    };
  }

  /** Calls the listener after each later change, with the value that was set or dropped. */
  public void onChange(Consumer<T> listener) {
    listeners.add(listener);
  }

  private synchronized T resolve() {
    T known = value;
    if (known == null) {
      String given = System.getenv(variable);
      text = given;
      chosen = given != null && !given.isBlank();
      known = given != null && chosen ? parse(given) : fallback.get();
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
