package io.github.bartj.internal.parallel;

import io.github.bartj.internal.Settings;
import io.github.bartj.internal.memory.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs numbered tasks on the calling thread and its helpers, without allocating. One caller has the
 * helpers at a time; a nested or concurrent caller runs its tasks itself, so threads never
 * multiply.
 *
 * <p>A solver's loops last tens of microseconds, which is less than the JDK's pools take to wake.
 */
public final class Pool {
  /** One piece of a loop. No two pieces run at once with the same worker number. */
  @FunctionalInterface
  public interface Task {
    void run(int index, int worker);
  }

  /** Below this many complex elements, a second thread costs more than it saves. */
  private static final long SMALLEST_SHARE = 16_384;

  private static final long SPIN_NANOS = 100_000;
  private static final int OPEN = 1 << 30;
  private static final int CURSOR_SPACING = 32; // a cache line pair apart

  private static final AtomicBoolean TAKEN = new AtomicBoolean();
  private static final List<Helper> HELPERS = new ArrayList<>();
  private static final AtomicIntegerArray CURSORS =
      new AtomicIntegerArray(Settings.MAX_THREADS * CURSOR_SPACING);

  /** The open flag, plus the number of helpers inside the loop. */
  private static final AtomicInteger STATE = new AtomicInteger();

  private static final AtomicReference<@Nullable Throwable> FAILURE = new AtomicReference<>();

  private static @Nullable Task task;
  private static int count;
  private static int workers;

  private Pool() {}

  /** How many workers a loop over this many complex elements deserves. */
  public static int workersFor(long elements) {
    return Math.clamp(elements / SMALLEST_SHARE, 1, threads());
  }

  /** Runs tasks 0 to {@code count - 1}, with worker numbers below {@code maxWorkers}. */
  public static void run(int count, int maxWorkers, Task task) {
    if (Ledger.skipsWork()) {
      return;
    }
    int workers = Math.min(Math.min(count, maxWorkers), threads());
    if (workers <= 1 || !TAKEN.compareAndSet(false, true)) {
      for (int index = 0; index < count; index++) {
        task.run(index, 0);
      }
      return;
    }
    try {
      share(count, workers, task);
    } finally {
      Pool.task = null;
      TAKEN.set(false);
    }
  }

  /**
   * Runs a loop over raw addresses on this thread. Like any task, it is left out of a rehearsal.
   */
  public static void alone(Runnable loop) {
    run(1, 1, (_, _) -> loop.run());
  }

  private static int threads() {
    return SideBySide.isInside() ? 1 : Settings.THREADS.get();
  }

  private static void share(int count, int workers, Task task) {
    while (HELPERS.size() < workers - 1) {
      HELPERS.add(new Helper(HELPERS.size() + 1));
    }
    Pool.task = task;
    Pool.count = count;
    Pool.workers = workers;
    for (int worker = 0; worker < workers; worker++) {
      CURSORS.set(worker * CURSOR_SPACING, shareStart(worker));
    }
    STATE.set(OPEN);
    for (int helper = 0; helper < workers - 1; helper++) {
      HELPERS.get(helper).call();
    }
    work(0);
    STATE.addAndGet(-OPEN);
    for (int spins = 0; STATE.get() != 0; spins++) {
      pause(spins);
    }
    switch (FAILURE.getAndSet(null)) {
      case null -> {}
      case RuntimeException e -> throw e;
      case Error e -> throw e;
      case Throwable e -> throw new IllegalStateException(e);
    }
  }

  /** Each worker starts with the same share in every loop, whose data its cache still holds. */
  private static void work(int worker) {
    Task current = task;
    try {
      for (int turn = 0; turn < workers && current != null; turn++) {
        int owner = (worker + turn) % workers;
        int end = shareStart(owner + 1);
        int index;
        while (FAILURE.get() == null
            && (index = CURSORS.getAndIncrement(owner * CURSOR_SPACING)) < end) {
          current.run(index, worker);
        }
      }
    } catch (Throwable e) {
      FAILURE.set(e);
    }
  }

  private static int shareStart(int worker) {
    return (int) ((long) count * worker / workers);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The awaited thread may need this processor.
  private static void pause(int spins) {
    if (spins < 256) {
      Thread.onSpinWait();
    } else {
      Thread.yield();
    }
  }

  private static final class Helper implements Runnable {
    private final int worker;
    private final Thread thread;
    private volatile boolean called;
    private volatile boolean parked;

    Helper(int worker) {
      this.worker = worker;
      thread = Thread.ofPlatform().name("bartj-worker-" + worker).daemon().unstarted(this);
      thread.start();
    }

    void call() {
      called = true;
      if (parked) {
        LockSupport.unpark(thread);
      }
    }

    @Override
    public void run() {
      while (true) {
        awaitCall();
        if (STATE.getAndUpdate(state -> state >= OPEN ? state + 1 : state) >= OPEN) {
          if (worker < workers) {
            work(worker);
          }
          STATE.decrementAndGet();
        }
      }
    }

    private void awaitCall() {
      long start = System.nanoTime();
      for (int spins = 0; !called && System.nanoTime() - start < SPIN_NANOS; spins++) {
        pause(spins);
      }
      parked = true;
      while (!called) {
        LockSupport.park();
        Thread.interrupted(); // A stray interrupt would turn the wait into a spin.
      }
      parked = false;
      called = false;
    }
  }
}
