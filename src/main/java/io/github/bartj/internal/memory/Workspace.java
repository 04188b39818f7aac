package io.github.bartj.internal.memory;

import java.util.ArrayDeque;
import java.util.Deque;

/** The buffers, arrays and plans that one plan or one phase owns, closed together, newest first. */
public final class Workspace implements AutoCloseable {
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private boolean closed;

  /** Returns the address of new memory with undefined contents, valid while this is reachable. */
  public long allocate(long bytes) {
    return own(Buffer.allocate(bytes)).address();
  }

  /** As {@link #allocate}, cleared. */
  public long allocateZeros(long bytes) {
    long address = allocate(bytes);
    Raw.clear(address, bytes);
    return address;
  }

  public synchronized <T extends AutoCloseable> T own(T part) {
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

  public synchronized void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the array or plan is closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
