package io.github.bartj.cli.command.resident;

import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.worker.WorkerSocket;
import io.github.bartj.internal.worker.WorkerSocket.Event;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Function;

/** Runs the command lines that clients send, one at a time, until it has been idle for long. */
public final class ResidentWorker {
  /** The first argument with which the client starts one. Two numbers follow, which name it. */
  public static final String OPTION = "--resident-worker";

  /** By then the core has given its spare blocks back. */
  private static final long SETTLING_MILLIS = 3000;

  private static final long REVIEW_MILLIS = 30_000;

  /**
   * How a command line ended.
   *
   * @param sound whether the JVM is fit to run another
   */
  public record Ending(int status, boolean sound) {}

  private final WorkerSocket socket;
  private final Function<List<String>, Ending> program;
  private final long idleMillis;

  private ResidentWorker(WorkerSocket socket, Function<List<String>, Ending> program) {
    this.socket = socket;
    this.program = program;
    idleMillis = 1000 * Long.getLong("bartj.idleSeconds", 600);
  }

  /** Returns when the worker is to end. */
  public static void serve(String identity, String serial, Function<List<String>, Ending> program) {
    // The JDK's own stream would keep what one caller's pipe refused, and give it to the next.
    System.setErr(
        new PrintStream(new FileOutputStream(FileDescriptor.err), true, System.err.charset()));
    try (WorkerSocket socket =
        new WorkerSocket(
            Long.parseUnsignedLong(identity, 16), Long.parseUnsignedLong(serial, 16))) {
      ResidentWorker worker = new ResidentWorker(socket, program);
      boolean fit = true;
      while (fit && worker.awaitCommand()) {
        fit = worker.runCommand();
      }
    }
  }

  private boolean runCommand() {
    Ending ending = program.apply(socket.adoptCaller());
    boolean fit = ending.sound() && !EmbeddedBart.hasFaulted() && !Thread.interrupted();
    socket.finish(ending.status(), !fit);
    return fit;
  }

  private boolean awaitCommand() {
    long waited = Math.min(SETTLING_MILLIS, idleMillis);
    Event event = socket.await(waited);
    if (event == Event.NOTHING) {
      Buffer.collectForgotten();
    }
    while (event == Event.NOTHING && waited < idleMillis && socket.rest()) {
      long next = Math.min(REVIEW_MILLIS, idleMillis - waited);
      event = socket.await(next);
      waited += next;
    }
    return event == Event.COMMAND;
  }
}
