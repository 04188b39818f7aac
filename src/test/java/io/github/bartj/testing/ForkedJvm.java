package io.github.bartj.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class's {@code main} in a new JVM, with the tests' class path and a time limit. */
public final class ForkedJvm {
  private final Class<?> mainClass;
  private final ProcessBuilder builder = new ProcessBuilder();
  private final List<String> options =
      new ArrayList<>(
          List.of(
              "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
              "--enable-native-access=ALL-UNNAMED",
              "-XX:+UseSerialGC",
              "-XX:-UsePerfData",
              "-XX:-CreateCoredumpOnCrash",
              "-ea",
              "-cp",
              System.getProperty("java.class.path")));

  private ForkedJvm(Class<?> mainClass) {
    this.mainClass = mainClass;
  }

  public static ForkedJvm of(Class<?> mainClass) {
    return new ForkedJvm(mainClass);
  }

  public ForkedJvm env(String name, String value) {
    builder.environment().put(name, value);
    return this;
  }

  public ForkedJvm withoutEnv(String... names) {
    builder.environment().keySet().removeAll(List.of(names));
    return this;
  }

  public ForkedJvm option(String option) {
    options.add(option);
    return this;
  }

  /** Drops the default options that contain the text. */
  public ForkedJvm withoutOption(String text) {
    options.removeIf(option -> option.startsWith("-") && option.contains(text));
    return this;
  }

  public ForkedJvm directory(Path folder) {
    builder.directory(folder.toFile());
    return this;
  }

  /** The process, for a test that connects or signals it itself. */
  public ProcessBuilder builder(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add(mainClass.getName());
    command.addAll(List.of(arguments));
    return builder.command(command);
  }

  /** Runs to the end, and fails the test if that takes too long. */
  public Processes.Outcome run(String... arguments) {
    return Processes.run(builder(arguments));
  }
}
