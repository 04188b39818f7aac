package io.github.bartj.internal.worker;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.backend.Accuracy;
import io.github.bartj.internal.embedded.Channel;
import io.github.bartj.internal.embedded.Completion;
import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.memory.View;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** A worker process. It serves requests until its standard input ends, even in mid-command. */
final class WorkerMain {
  /** How long a command may take to stop and to delete its unfinished files. */
  static final long GRACE_MILLIS = 500;

  private final DataOutputStream replies;

  private WorkerMain() throws IOException {
    replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("/dev/stdout")));
    // Libraries print notices on descriptor 1. The JDK points it at /dev/null when it is closed.
    new FileOutputStream(FileDescriptor.out).close();
  }

  static void main() throws IOException, InterruptedException {
    WorkerMain worker = new WorkerMain();
    DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    ExecutorService commands = Executors.newSingleThreadExecutor();
    try {
      while (true) {
        Request request = Request.read(requests);
        commands.execute(() -> worker.serveOrEnd(request));
      }
    } catch (EOFException e) {
      commands.shutdownNow();
      commands.awaitTermination(GRACE_MILLIS, TimeUnit.MILLISECONDS);
      Runtime.getRuntime().halt(0);
    }
  }

  /** The parent reports the standard error of a worker that has ended. */
  private void serveOrEnd(Request request) {
    try {
      serve(request);
    } catch (IOException | RuntimeException | Error e) {
      Thread self = Thread.currentThread();
      self.getUncaughtExceptionHandler().uncaughtException(self, e);
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve(Request request) throws IOException {
    List<View> inputs = PackedArrays.map(request.file(), request.inputs());
    Completion completion = run(request, inputs);
    PackedArrays.close(inputs);

    List<View> written = completion.outputs().stream().flatMap(Optional::stream).toList();
    PackedArrays.write(request.file(), written);
    PackedArrays.close(written);
    List<long[]> sizes =
        completion.outputs().stream().map(o -> o.map(View::sizes).orElse(new long[0])).toList();
    new Reply.Done(completion.status(), completion.peakBytes(), sizes).write(replies);
  }

  private Completion run(Request request, List<View> inputs) {
    if (Settings.THREADS.get() != request.threads()) {
      Settings.THREADS.set(request.threads());
    }
    Accuracy.setDefault(request.accuracy());
    // The inputs are this process's own copies, so any command may write to them.
    Invocation invocation = new Invocation(request.words(), inputs, request.outputs(), true);
    return request.accuracyPerCall()
        ? ScopedValue.where(Accuracy.PER_CALL, request.accuracy())
            .call(() -> EmbeddedBart.run(invocation, this::forward))
        : EmbeddedBart.run(invocation, this::forward);
  }

  private void forward(Channel channel, byte[] text) {
    try {
      new Reply.Text(channel, text).write(replies);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
