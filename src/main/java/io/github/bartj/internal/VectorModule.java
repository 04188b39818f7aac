package io.github.bartj.internal;

/** Whether {@code jdk.incubator.vector} can be used in this JVM. */
public final class VectorModule {
  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /** Ask this before touching any class that uses the Vector API. */
  public static boolean isAvailable() {
    return Choice.AVAILABLE;
  }

  /** Made once, when it is first asked for. */
  private static final class Choice {
    static final boolean AVAILABLE = isLoaded() || load();
  }

  private static boolean isLoaded() {
    try {
      Class.forName(NAME + ".Vector", false, VectorModule.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  /**
   * Adds the module the way the JDK adds its own agents' modules, which the launcher permits.
   * Naming it on the command line would print a warning and slow the start of every command.
   */
  private static boolean load() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, NAME);
      return isLoaded();
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }
}
