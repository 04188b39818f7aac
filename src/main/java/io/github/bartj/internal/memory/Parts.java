package io.github.bartj.internal.memory;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The native memory that an object holds. It follows the fields of the library's own classes, so a
 * new operator or plan is counted without a line of its own.
 */
public final class Parts {
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Buffer> buffers = new ArrayList<>();
  private long bytes;

  /**
   * Walks the objects, of which arrays count as they are and others by the arrays and buffers that
   * they own.
   */
  public Parts(Object... objects) {
    Deque<Object> waiting = new ArrayDeque<>();
    for (Object object : objects) {
      if (object instanceof Viewed array) {
        add(array.view.buffer(), array.view.elements() * View.ELEMENT);
      } else {
        waiting.add(object);
      }
    }
    while (!waiting.isEmpty()) {
      visit(waiting.pop(), waiting);
    }
  }

  /** The plain sum. */
  public long bytes() {
    return bytes;
  }

  /** The union of the buffers' address intervals, by the name of their device. */
  public Map<String, Long> footprint() {
    Map<String, Long> totals = new HashMap<>();
    Map<String, Long> ends = new HashMap<>();
    for (Buffer buffer :
        buffers.stream().sorted(Comparator.comparingLong(Buffer::address)).toList()) {
      String device = Objects.toString(buffer.device(), Ledger.HOST);
      if (buffer.isHandle()) {
        totals.merge(device, buffer.bytes(), Long::sum);
        continue;
      }
      long start = Math.max(buffer.address(), ends.getOrDefault(device, Long.MIN_VALUE));
      long end = Math.max(start, buffer.address() + buffer.bytes());
      totals.merge(device, end - start, Long::sum);
      ends.put(device, end);
    }
    return totals;
  }

  private void add(Buffer buffer, long size) {
    if (!buffer.isClosed()) {
      buffers.add(buffer);
      bytes += size;
    }
  }

  private void visit(Object object, Deque<Object> waiting) {
    if (!seen.add(object)) {
      return;
    }
    Stream<?> children =
        switch (object) {
          case Viewed array -> {
            add(array.view.buffer(), array.owner ? array.view.elements() * View.ELEMENT : 0);
            yield Stream.empty();
          }
          case Buffer buffer -> {
            add(buffer, buffer.bytes());
            yield Stream.empty();
          }
          case View _, Ledger _, DeviceMemory _ -> Stream.empty();
          case Object[] elements -> Arrays.stream(elements);
          case Collection<?> elements -> elements.stream();
          case Map<?, ?> map -> map.values().stream();
          case Optional<?> maybe -> maybe.stream();
          default -> fields(object);
        };
    children.filter(Objects::nonNull).forEach(waiting::add);
  }

  private static Stream<Object> fields(Object object) {
    List<Object> values = new ArrayList<>();
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field :
          type.getName().startsWith("io.github.bartj.") ? type.getDeclaredFields() : new Field[0]) {
        if (!Modifier.isStatic(field.getModifiers())
            && !field.getType().isPrimitive()
            && field.trySetAccessible()) {
          try {
            values.add(field.get(object));
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
    return values.stream();
  }
}
