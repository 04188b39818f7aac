package io.github.bartj.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.github.bartj.internal.embedded.Channel;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeoutException;

/** The parent's end of one worker process. One thread uses it at a time. */
final class Worker implements AutoCloseable {
  private static final long REPORT_WAIT_MILLIS = 2000;

  private final Map<String, String> settings;
  private final MemoryFile errors = new MemoryFile();
  private final Process process;
  private final DataOutputStream requests;
  private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();

  /** Starts a process with these environment variables added. */
  Worker(Map<String, String> settings) throws IOException {
    this.settings = settings;
    try {
      process = builder(settings).redirectError(errors.path().toFile()).start();
    } catch (IOException | RuntimeException e) {
      errors.close();
      throw e;
    }
    requests = new DataOutputStream(process.getOutputStream());
    // A read from a pipe can be neither timed nor interrupted, while a wait for the queue can.
    Thread.ofPlatform().daemon().name("bart-worker-" + process.pid()).start(this::readReplies);
  }

  private static ProcessBuilder builder(Map<String, String> settings) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-Xms8m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "-cp",
            classPath(),
            WorkerMain.class.getName());
    // The application's agents, debugger ports and heap sizes are not for its workers.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    builder.environment().putAll(settings);
    return builder;
  }

  /** The library's jar wherever it was loaded from, or the class path of an unpacked build. */
  private static String classPath() {
    CodeSource source = Worker.class.getProtectionDomain().getCodeSource();
    try {
      if (source != null && source.getLocation().getProtocol().equals("file")) {
        Path own = Path.of(source.getLocation().toURI());
        String rest = File.pathSeparator + System.getProperty("java.class.path");
        return Files.isDirectory(own) ? own + rest : own.toString();
      }
    } catch (URISyntaxException e) {
      throw new IllegalStateException("cannot find bartj's jar for a worker process", e);
    }
    throw new IllegalStateException("worker processes need bartj's jar as a file of its own");
  }

  private void readReplies() {
    DataInputStream in = new DataInputStream(new BufferedInputStream(process.getInputStream()));
    Reply reply;
    do {
      reply = Reply.read(in);
      replies.add(reply);
    } while (!(reply instanceof Reply.Gone));
  }

  boolean canServe(Map<String, String> currentSettings) {
    return process.isAlive() && replies.isEmpty() && settings.equals(currentSettings);
  }

  /**
   * Sends a request and passes its text to the sink. After an exception the worker must be closed.
   *
   * @throws IOException if the worker ends first
   */
  Reply.Done call(Request request, Channel.Sink sink, long limitNanos)
      throws IOException, InterruptedException, TimeoutException {
    long start = System.nanoTime();
    try {
      request.write(requests);
    } catch (IOException e) {
      throw new IOException(lastWords(), e);
    }
    for (long left = limitNanos; left > 0; left = limitNanos - (System.nanoTime() - start)) {
      switch (replies.poll(left, NANOSECONDS)) {
        case null -> throw new TimeoutException();
        case Reply.Text text -> sink.accept(text.channel(), text.text());
        case Reply.Gone _ -> throw new IOException(lastWords());
        case Reply.Done done -> {
          return done;
        }
      }
    }
    throw new TimeoutException();
  }

  private String lastWords() throws IOException, InterruptedException {
    String end =
        process.waitFor(REPORT_WAIT_MILLIS, MILLISECONDS)
            ? "ended with status " + process.exitValue()
            : "stopped answering";
    String printed = new String(Files.readAllBytes(errors.path()), UTF_8);
    return "The worker process " + end + ".\n" + printed;
  }

  /** Ends the process, and returns when it can no longer write to any file. */
  @Override
  public void close() {
    errors.close();
    try {
      requests.close();
    } catch (IOException e) {
      process.destroyForcibly();
    }
    process
        .onExit()
        .completeOnTimeout(process, 2 * WorkerMain.GRACE_MILLIS, MILLISECONDS)
        .thenCompose(_ -> process.destroyForcibly().onExit())
        .join();
  }
}
