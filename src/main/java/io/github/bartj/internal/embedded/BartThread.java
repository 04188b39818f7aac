package io.github.bartj.internal.embedded;

import io.github.bartj.internal.backend.Accuracy.ForCommand;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * The one platform thread that runs BART. It owns BART's large stack and its OpenMP workers, and
 * leaves the caller, which may be a virtual thread, free to take text and interrupts.
 */
final class BartThread implements ThreadFactory {
  private static final long IDLE_SECONDS = 30;
  private static final long TICK_MILLIS = 100;
  private static final ThreadPoolExecutor EXECUTOR = createExecutor();

  /** Work for the thread, and what its caller does meanwhile. */
  interface Task extends Callable<Integer> {
    /** Runs on the caller's thread, several times a second. */
    void whileWaiting();

    /** Runs on the caller's thread once that is interrupted, and again until the task ends. */
    void cancel();
  }

  /** Carries the caller's NUFFT policies over to the thread. */
  private record UnderPolicy(Task task, ForCommand policies) implements Callable<Integer> {
    @Override
    public Integer call() throws Exception {
      policies.install();
      return task.call();
    }
  }

  private BartThread() {}

  /**
   * Runs a task and returns its status. It waits even if interrupted, because the task uses the
   * caller's memory; only a task that has not started is abandoned, with the given status.
   */
  static int call(Task task, int statusIfAbandoned) {
    FutureTask<Integer> future = new FutureTask<>(new UnderPolicy(task, ForCommand.current()));
    EXECUTOR.execute(future);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get(interrupted ? 1 : TICK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          if (interrupted) {
            task.cancel();
          }
          task.whileWaiting();
        } catch (InterruptedException e) {
          interrupted = true;
          task.cancel();
          if (EXECUTOR.remove(future)) {
            return statusIfAbandoned;
          }
        } catch (ExecutionException e) {
          throw new IllegalStateException("cannot call the native core", e.getCause());
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public Thread newThread(Runnable work) {
    Thread thread = new Thread(null, work, "bart", 0, false);
    thread.setDaemon(true);
    return thread;
  }

  // An idle thread ends, which gives back its stack and its OpenMP workers.
  private static ThreadPoolExecutor createExecutor() {
    ThreadPoolExecutor executor =
        new ThreadPoolExecutor(
            1, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new BartThread());
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
