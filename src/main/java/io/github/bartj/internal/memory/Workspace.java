package io.github.bartj.internal.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The buffers, arrays and plans that one plan or one phase owns, closed together, newest first. */
public final class Workspace implements AutoCloseable {
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private final @Nullable Ledger rehearsal = Ledger.rehearsal();
  private final @Nullable Class<?> plan;
  private boolean closed;

  public Workspace() {
    plan = null;
  }

  /** Traces and estimates name the plan as the owner of the arrays that it makes and keeps. */
  public Workspace(Class<?> plan) {
    this.plan = plan;
  }

  /** Returns the address of new memory with undefined contents, valid while this is reachable. */
  public long allocate(long bytes) {
    return own(Buffer.allocate(bytes)).address();
  }

  /** As {@link #allocate}, for a grid that is padded or oversampled. */
  public long allocatePadded(long bytes) {
    return own(Buffer.allocate(bytes, Ledger.Kind.PADDED_GRID)).address();
  }

  /** As {@link #allocate}, cleared. */
  public long allocateZeros(long bytes) {
    long address = allocate(bytes);
    Raw.clear(address, Ledger.skipsWork() ? 0 : bytes);
    return address;
  }

  public synchronized <T extends AutoCloseable> T own(T part) {
    if (plan != null && part instanceof Viewed array) {
      array.view.buffer().claim(plan);
    }
    owned.push(part);
    return part;
  }

  /** Moves everything to a new workspace: a constructor that got this far keeps what it made. */
  public synchronized Workspace handOver() {
    Workspace next = new Workspace();
    next.owned.addAll(owned);
    owned.clear();
    return next;
  }

  /** Throws unless the owner may run: a rehearsal would leave hollow plans in a real operator. */
  public void checkRunnable() {
    checkOpen();
    if (rehearsal == null && Ledger.skipsWork()) {
      throw new Ledger.CannotRehearse("an operator that it uses was not made inside the estimate");
    }
  }

  public synchronized void checkOpen() {
    Ledger.requireNotOver(rehearsal);
    if (closed) {
      throw new IllegalStateException("the array or plan is closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    RuntimeException failure = null;
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        failure =
            failure != null
                ? failure
                : e instanceof RuntimeException unchecked
                    ? unchecked
                    : new IllegalStateException(e);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
