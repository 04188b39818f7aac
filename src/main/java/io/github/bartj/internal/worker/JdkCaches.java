package io.github.bartj.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.FileSystems;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The JDK's own copies of the working folder and the environment, which it makes when it starts.
 * The launcher's manifest opens their packages. On a JDK that keeps them elsewhere the constructor
 * fails, no worker starts, and each command runs in a process of its own.
 */
final class JdkCaches {
  private final Field pathFolder;
  private final Field fileFolder;
  private final Object fileSystem;
  private final Map<Object, Object> environment;
  private final Constructor<?> variable;
  private final Constructor<?> value;

  @SuppressWarnings("unchecked")
  JdkCaches() {
    try {
      pathFolder = field("sun.nio.fs.UnixFileSystem", "defaultDirectory");
      fileFolder = field("java.io.UnixFileSystem", "userDir");
      fileSystem = Objects.requireNonNull(field(File.class.getName(), "FS").get(null));
      environment =
          (Map<Object, Object>) field("java.lang.ProcessEnvironment", "theEnvironment").get(null);
      variable = constructor("java.lang.ProcessEnvironment$Variable");
      value = constructor("java.lang.ProcessEnvironment$Value");
      pathFolder.set(FileSystems.getDefault(), pathFolder.get(FileSystems.getDefault()));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JDK cannot be a resident worker", e);
    }
  }

  private static Field field(String type, String name) throws ReflectiveOperationException {
    Field field = Class.forName(type).getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static Constructor<?> constructor(String type) throws ReflectiveOperationException {
    Constructor<?> made = Class.forName(type).getDeclaredConstructor(String.class, byte[].class);
    made.setAccessible(true);
    return made;
  }

  /** This serves absolute paths. The JDK leaves relative ones to the system. */
  void setWorkingFolder(byte[] folder) {
    String name = new String(folder, UTF_8);
    try {
      pathFolder.set(FileSystems.getDefault(), folder);
      fileFolder.set(fileSystem, name);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    System.setProperty("user.dir", name);
  }

  /** Takes texts of the form {@code NAME=value}. The first of a name counts, as in C. */
  void setEnvironment(List<byte[]> assignments) {
    environment.clear();
    for (byte[] assignment : assignments) {
      for (int at = 0; at < assignment.length; at++) {
        if (assignment[at] == '=') {
          environment.putIfAbsent(
              make(variable, Arrays.copyOfRange(assignment, 0, at)),
              make(value, Arrays.copyOfRange(assignment, at + 1, assignment.length)));
          break;
        }
      }
    }
  }

  private static Object make(Constructor<?> kind, byte[] text) {
    try {
      return kind.newInstance(new String(text, UTF_8), text);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
