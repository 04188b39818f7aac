package io.github.bartj.internal.worker;

import io.github.bartj.internal.Setting;
import io.github.bartj.internal.Settings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lends out at most as many workers as there are threads, and ends those that stay idle. */
final class WorkerPool {
  private static final long IDLE_SECONDS = 30;

  /** A worker between two commands. Each rest is a new object, which its timer looks for. */
  private static final class Rest {
    final Worker worker;

    Rest(Worker worker) {
      this.worker = worker;
    }
  }

  private final Deque<Rest> resting = new ArrayDeque<>();
  private int lent;
  private int waiting;

  /** Waits for a turn. Pass the worker to {@link #giveBack} or to {@link #discard}. */
  Worker borrow() throws IOException, InterruptedException {
    awaitTurn();
    try {
      Map<String, String> settings = Setting.assigned();
      for (Rest rest; (rest = lastResting()) != null; ) {
        if (rest.worker.canServe(settings)) {
          return rest.worker;
        }
        rest.worker.close();
      }
      return new Worker(settings);
    } catch (IOException | RuntimeException | Error e) {
      endTurn();
      throw e;
    }
  }

  /** The threads for a command that starts now. */
  synchronized int shareOfThreads() {
    return Math.max(1, Settings.THREADS.get() / (lent + waiting));
  }

  synchronized void giveBack(Worker worker) {
    Rest rest = new Rest(worker);
    resting.addLast(rest);
    endTurn();
    CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS).execute(() -> retire(rest));
  }

  void discard(Worker worker) {
    try {
      worker.close();
    } finally {
      endTurn();
    }
  }

  private void retire(Rest rest) {
    synchronized (this) {
      if (!resting.remove(rest)) {
        return;
      }
    }
    rest.worker.close();
  }

  private synchronized @Nullable Rest lastResting() {
    return resting.pollLast();
  }

  private synchronized void awaitTurn() throws InterruptedException {
    waiting++;
    try {
      while (lent >= Settings.THREADS.get()) {
        wait();
      }
    } finally {
      waiting--;
    }
    lent++;
  }

  private synchronized void endTurn() {
    lent--;
    notifyAll();
  }
}
