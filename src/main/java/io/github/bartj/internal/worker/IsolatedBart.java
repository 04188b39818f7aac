package io.github.bartj.internal.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bartj.internal.embedded.Channel;
import io.github.bartj.internal.embedded.Completion;
import io.github.bartj.internal.embedded.EmbeddedBart;
import io.github.bartj.internal.embedded.Invocation;
import io.github.bartj.internal.memory.View;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs commands in worker processes, several at a time. */
public final class IsolatedBart {
  /** What the {@code timeout} program gives. */
  private static final int STATUS_TIMED_OUT = 124;

  private static final WorkerPool POOL = new WorkerPool();

  private IsolatedBart() {}

  /** Like {@link EmbeddedBart#run}. A worker's end is a failure, with its cause as error text. */
  public static Completion run(Invocation invocation, Channel.Sink sink, Duration limit) {
    invocation.requireInEarnest();
    try (MemoryFile file = new MemoryFile()) {
      return collect(call(invocation, file.path(), sink, limit), file.path());
    } catch (InterruptedException | ClosedByInterruptException e) {
      Thread.currentThread().interrupt();
      return new Completion(EmbeddedBart.STATUS_CANCELLED, true, 0, List.of());
    } catch (TimeoutException e) {
      double seconds = TimeUnit.NANOSECONDS.convert(limit) / 1e9;
      return failure("It passed its time limit of " + seconds + " s.", STATUS_TIMED_OUT, sink);
    } catch (IOException e) {
      return failure(String.valueOf(e.getMessage()), 1, sink);
    }
  }

  private static Reply.Done call(
      Invocation invocation, Path file, Channel.Sink sink, Duration limit)
      throws IOException, InterruptedException, TimeoutException {
    Worker worker = POOL.borrow();
    boolean sound = false;
    try {
      PackedArrays.write(file, invocation.inputs());
      Request request = Request.of(invocation, POOL.shareOfThreads(), file);
      Reply.Done done = worker.call(request, sink, TimeUnit.NANOSECONDS.convert(limit));
      sound = !EmbeddedBart.isMemoryFault(done.status());
      return done;
    } finally {
      if (sound) {
        POOL.giveBack(worker);
      } else {
        POOL.discard(worker);
      }
    }
  }

  private static Completion collect(Reply.Done done, Path file) throws IOException {
    List<long[]> written = done.outputs().stream().filter(sizes -> sizes.length > 0).toList();
    Iterator<View> arrays = PackedArrays.read(file, written).iterator();
    List<Optional<View>> outputs = new ArrayList<>();
    for (long[] sizes : done.outputs()) {
      outputs.add(sizes.length > 0 ? Optional.of(arrays.next()) : Optional.empty());
    }
    return new Completion(done.status(), false, done.peakBytes(), outputs);
  }

  private static Completion failure(String cause, int status, Channel.Sink sink) {
    sink.accept(Channel.ERROR, (cause + "\n").getBytes(UTF_8));
    return new Completion(status, false, 0, List.of());
  }
}
