package io.github.bartj.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One native allocation. Code that uses its address brackets the use with {@link #acquire} and
 * {@link #release}, so a close from another thread delays the free instead of crashing the process.
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing between a fence and its use can throw.
public final class Buffer implements AutoCloseable {
  /** The device number of host memory. */
  public static final int HOST = -1;

  private static final Cleaner CLEANER = Cleaner.create();

  private final long address;
  private final long bytes;
  private final int device;
  private final Users users;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean closed;

  // Closing a shared arena stops every thread, so only a buffer whose segment was asked for has
  // one.
  private @Nullable Arena arena;

  private Buffer(long address, long bytes, int device, Runnable free) {
    this.address = address;
    this.bytes = bytes;
    this.device = device;
    this.users = new Users(free);
    this.cleanable = CLEANER.register(this, users);
  }

  /** Host memory aligned to 64 bytes, with undefined contents. */
  public static Buffer allocate(long bytes) {
    long address = HostAllocator.allocate(bytes);
    if (address == 0) {
      throw new OutOfMemoryError(
          "cannot allocate "
              + bytes
              + " bytes of native memory; "
              + LiveBytes.now()
              + " are in open arrays and plans");
    }
    return adopt(address, bytes, () -> HostAllocator.free(address, bytes));
  }

  /** Takes over host memory that was allocated elsewhere, and counts it as live. */
  public static Buffer adopt(long address, long bytes, Runnable free) {
    LiveBytes.add(bytes);
    return borrow(
        address,
        bytes,
        () -> {
          free.run();
          LiveBytes.remove(bytes);
        });
  }

  /** Host memory that is not ours to count, such as a mapped file. */
  public static Buffer borrow(long address, long bytes, Runnable done) {
    return new Buffer(address, bytes, HOST, done);
  }

  /** A second owner of the same memory, which stays until both are closed. */
  public Buffer share() {
    acquire();
    return new Buffer(address, bytes, device, this::release);
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  public int device() {
    return device;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Keeps the memory until {@link #release}; throws if the buffer is closed. */
  public void acquire() {
    if (closed || !users.tryJoin()) {
      throw closedException();
    }
    Reference.reachabilityFence(this);
  }

  public void release() {
    users.run();
  }

  /** A checked segment that keeps this buffer reachable and dies when it is closed. */
  @SuppressWarnings("restricted")
  public synchronized MemorySegment segment() {
    if (closed) {
      throw closedException();
    }
    MemorySegment whole = Raw.ALL.asSlice(address, bytes);
    if (arena != null) {
      return whole.reinterpret(arena, null);
    }
    arena = Arena.ofShared();
    return whole.reinterpret(arena, _ -> Reference.reachabilityFence(this));
  }

  @Override
  public synchronized void close() {
    if (arena != null) {
      arena.close();
      arena = null;
    }
    closed = true;
    cleanable.clean();
  }

  private static IllegalStateException closedException() {
    return new IllegalStateException("the array or plan is closed");
  }

  /** The owner and the running operations. Whoever leaves last frees the memory. */
  private static final class Users implements Runnable {
    private final AtomicInteger count = new AtomicInteger(1);
    private final Runnable free;

    Users(Runnable free) {
      this.free = free;
    }

    boolean tryJoin() {
      return count.getAndUpdate(n -> n == 0 ? 0 : n + 1) != 0;
    }

    @Override
    public void run() {
      if (count.decrementAndGet() == 0) {
        free.run();
      }
    }
  }
}
