package io.github.bartj.internal;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes numbers, text, lists, maps and public records as JSON. */
public final class Json {
  private Json() {}

  public static String of(Object value) {
    return switch (value) {
      case Number number -> number.toString();
      case Optional<?> optional -> optional.map(Json::of).orElse("null");
      case List<?> list -> list.stream().map(Json::of).collect(joining(", ", "[", "]"));
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> of(entry.getKey()) + ": " + of(entry.getValue()))
              .collect(joining(", ", "{", "}"));
      case Record components -> of(asMap(components));
      default -> quote(value.toString());
    };
  }

  public static Map<String, Object> asMap(Record components) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (RecordComponent component : components.getClass().getRecordComponents()) {
      try {
        map.put(component.getName(), component.getAccessor().invoke(components));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return map;
  }

  private static String quote(String text) {
    return text.chars()
        .mapToObj(
            c ->
                c < ' ' || c > '~' || c == '"' || c == '\\'
                    ? String.format(Locale.ROOT, "\\u%04x", c)
                    : Character.toString(c))
        .collect(joining("", "\"", "\""));
  }
}
