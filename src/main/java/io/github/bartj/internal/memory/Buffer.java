package io.github.bartj.internal.memory;

import io.github.bartj.internal.memory.Ledger.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One native allocation. Code that uses its address brackets the use with {@link #acquire} and
 * {@link #release}, so a close from another thread delays the free instead of crashing the process.
 */
@SuppressWarnings("ReachabilityFenceUsage") // Nothing between a fence and its use can throw.
public final class Buffer implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final long COLLECTION_MILLIS = 200;

  private final long address;
  private final long bytes;
  private final @Nullable Residence residence;
  private final @Nullable Ledger rehearsal;
  private final Users users;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean closed;
  private boolean handle;
  private @Nullable Mapping mapping;
  private final Ledger.@Nullable Line line;

  // Closing a shared arena stops every thread, so only a buffer whose segment was asked for has
  // one.
  private @Nullable Arena arena;

  private Buffer(
      long address,
      long bytes,
      @Nullable Residence residence,
      @Nullable Ledger rehearsal,
      Runnable free) {
    this.rehearsal = rehearsal;
    this.address = address;
    this.bytes = bytes;
    this.residence = residence;
    this.users = new Users(free);
    this.line = free instanceof Ledger.Line recorded ? recorded : null;
    this.cleanable = CLEANER.register(this, users);
    if (rehearsal != null) {
      rehearsal.keep(this);
    }
  }

  /** Host memory aligned to 64 bytes, with undefined contents. */
  public static Buffer allocate(long bytes) {
    return allocate(bytes, Kind.ARRAY);
  }

  /** As {@link #allocate(long)}, for a use that estimates list apart. */
  public static Buffer allocate(long bytes, Kind kind) {
    if (Ledger.skipsWork()) {
      return hollow(bytes, kind, null);
    }
    Limit.require(bytes, Ledger.HOST);
    long address = HostAllocator.allocate(bytes);
    if (address == 0) {
      throw new OutOfMemoryError(
          "cannot allocate "
              + bytes
              + " bytes of native memory; "
              + LiveBytes.now()
              + " are in open arrays and plans");
    }
    return adopt(address, bytes, kind, () -> HostAllocator.free(address, bytes));
  }

  /** Takes over host memory that was allocated elsewhere, and counts it as live. */
  public static Buffer adopt(long address, long bytes, Runnable free) {
    return adopt(address, bytes, Kind.ARRAY, free);
  }

  /** As {@link #adopt(long, long, Runnable)}. A library's plan has its handle for an address. */
  public static Buffer adopt(long address, long bytes, Kind kind, Runnable free) {
    long counted = Ledger.skipsWork() ? 0 : bytes;
    LiveBytes.add(counted);
    Runnable uncount =
        () -> {
          free.run();
          LiveBytes.remove(counted);
        };
    Buffer buffer = borrow(address, bytes, Ledger.record(bytes, Ledger.HOST, kind, uncount));
    buffer.handle = kind == Kind.LIBRARY_PLAN;
    return buffer;
  }

  /** A rehearsal's stand-in for an allocation. Pages exist only where stray work writes to it. */
  public static Buffer hollow(long bytes, Kind kind, @Nullable Residence residence) {
    Ledger ledger = Objects.requireNonNull(Ledger.rehearsal());
    long start = MappedFile.reserve(bytes + 1);
    long address = residence == null ? start : start | Long.MIN_VALUE;
    ledger.markHollow(address, bytes + 1);
    Runnable free =
        () -> {
          ledger.unmarkHollow(address);
          MappedFile.unmap(start, bytes + 1);
        };
    String device = residence == null ? Ledger.HOST : residence.device().toString();
    return new Buffer(address, bytes, residence, ledger, Ledger.record(bytes, device, kind, free));
  }

  /** Host memory that is not ours to count, such as a mapped file. */
  public static Buffer borrow(long address, long bytes, Runnable done) {
    return new Buffer(address, bytes, null, null, done);
  }

  /** A mapped file, which is checked before and after each use. */
  static Buffer of(Mapping mapping, Runnable done) {
    Buffer buffer = borrow(mapping.address, mapping.bytes, done);
    buffer.mapping = mapping;
    return buffer;
  }

  /** A device's memory, whose address is negative. The device counts it. */
  public static Buffer onDevice(Residence residence, long address, long bytes, Runnable free) {
    return new Buffer(address, bytes, residence, null, free);
  }

  /** Gives the collector and the cleaner a moment to free the buffers that were never closed. */
  public static void collectForgotten() {
    System.gc();
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(COLLECTION_MILLIS));
  }

  /** A second owner of the same memory, which stays until both are closed. */
  public Buffer share() {
    acquire();
    Buffer second = new Buffer(address, bytes, residence, rehearsal, users);
    second.mapping = mapping;
    return second;
  }

  /** Names the plan that holds this memory, in traces and estimates. */
  void claim(Class<?> plan) {
    if (line != null) {
      line.claim(plan);
    }
  }

  public long address() {
    return address;
  }

  public long bytes() {
    return bytes;
  }

  public boolean isOnHost() {
    return residence == null;
  }

  /** Null for the host. */
  public @Nullable DeviceMemory device() {
    return residence == null ? null : residence.device();
  }

  /** Null for the host. */
  public @Nullable Residence residence() {
    return residence;
  }

  /** Throws unless the other buffer lies where this one does. */
  public void requireSameDevice(Buffer other) {
    if (residence != other.residence && !Objects.equals(device(), other.device())) {
      throw new IllegalArgumentException(
          "cannot mix arrays on "
              + Objects.toString(device(), "cpu")
              + " and on "
              + Objects.toString(other.device(), "cpu")
              + "; move one of them with to(device)");
    }
  }

  /** Whether the bytes lie elsewhere than at the address. */
  boolean isHandle() {
    return handle;
  }

  public boolean isClosed() {
    return closed;
  }

  /** Keeps the memory until {@link #release}; throws if the buffer is closed. */
  public void acquire() {
    Ledger.requireNotOver(rehearsal);
    if (closed || !users.tryJoin()) {
      throw closedException();
    }
    Reference.reachabilityFence(this);
    if (mapping != null && mapping.hasLostPages()) {
      release();
    }
  }

  /** Ends a use, and then throws if it was of a mapped file that has been cut short. */
  public void release() {
    Mapping lost = mapping != null && mapping.hasLostPages() ? mapping : null;
    users.run();
    reportCut(lost);
  }

  /** A checked segment that keeps this buffer reachable and dies when it is closed. */
  @SuppressWarnings("restricted")
  public synchronized MemorySegment segment() {
    if (closed) {
      throw closedException();
    }
    if (!isOnHost()) {
      throw new IllegalStateException(
          "the elements of an array on "
              + device()
              + " cannot be reached from Java; take to(Device.cpu()) first");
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
    // Code that held the address or a segment learns only now that it has read zeros.
    Mapping lost = !closed && mapping != null && mapping.hasUnreportedLoss() ? mapping : null;
    closed = true;
    cleanable.clean();
    reportCut(lost);
  }

  private static void reportCut(@Nullable Mapping lost) {
    if (lost != null) {
      IOException failure = lost.cutShort();
      throw new UncheckedIOException(failure.getMessage(), failure);
    }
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
