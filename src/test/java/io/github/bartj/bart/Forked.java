package io.github.bartj.bart;

import io.github.bartj.testing.ForkedJvm;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs each test method in a JVM of its own, with two threads, no GPU and a time limit. An empty
 * folder is its working and its temporary folder.
 */
final class Forked implements InvocationInterceptor {
  private static final Duration LIMIT = Duration.ofMinutes(3);
  private static final String FINISHED = "the test method returned";

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Exception {
    invocation.skip();
    Path folder = Files.createTempDirectory("forked");
    try {
      var outcome =
          ForkedJvm.of(Forked.class)
              .directory(folder)
              .env("TMPDIR", folder.toString())
              .env("BARTJ_NUM_THREADS", "2")
              .env("CUDA_VISIBLE_DEVICES", "")
              .option("-Djava.io.tmpdir=" + folder)
              .option("-XX:TieredStopAtLevel=1")
              // A heap that is resident from the start keeps the JVM out of measures of memory.
              .option("-Xmx48m")
              .option("-Xms48m")
              .option("-XX:+AlwaysPreTouch")
              .run(call.getTargetClass().getName(), call.getExecutable().getName())
              .requireSuccess();
      // BART's own exit(0) would look like success too.
      if (!outcome.out().equals(FINISHED)) {
        throw new AssertionError("BART printed, or ended the JVM:\n" + outcome.out());
      }
    } finally {
      try (Stream<Path> tree = Files.walk(folder)) {
        tree.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }

  static void main(String[] names) throws ReflectiveOperationException {
    Thread test = Thread.currentThread();
    Thread.ofPlatform().daemon().start(() -> haltIfHung(test));
    Class<?> type = Class.forName(names[0]);
    try {
      type.getDeclaredMethod(names[1]).invoke(type.getDeclaredConstructor().newInstance());
    } catch (InvocationTargetException e) {
      e.getCause().printStackTrace();
      System.exit(1);
    }
    System.out.print(FINISHED);
    System.exit(0);
  }

  private static void haltIfHung(Thread test) {
    try {
      Thread.sleep(LIMIT);
    } catch (InterruptedException e) {
      return;
    }
    Throwable hang = new AssertionError(test.getName() + " did not end within " + LIMIT);
    hang.setStackTrace(test.getStackTrace());
    hang.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
