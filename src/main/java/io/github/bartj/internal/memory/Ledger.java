package io.github.bartj.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records the native allocations that one thread makes during a job.
 *
 * <p>A <em>rehearsal</em> runs the same code as the job, so its ledger needs no model of that code.
 * Its buffers are <em>hollow</em>: addresses without memory behind them. The few places through
 * which all arithmetic passes ask {@link #skipsWork}, and code that decides from elements asks
 * {@link #onRealData} or {@link #isHollow}.
 */
public final class Ledger {
  /** What kind of memory an allocation is. */
  public enum Kind {
    ARRAY,
    PADDED_GRID,
    LIBRARY_PLAN,
    PAGES_OF_AN_INPUT
  }

  /**
   * An allocation that was held from one event up to another.
   *
   * @param owner what made it; {@link #CALLER} outside every {@linkplain #as span}
   */
  public record Entry(
      long bytes, String device, Kind kind, String owner, String phase, int from, int until) {
    /** What it is for, in the words of an estimate's table. */
    public String use() {
      return switch (kind) {
        case PADDED_GRID -> "padding";
        case LIBRARY_PLAN -> "FFT plan";
        case PAGES_OF_AN_INPUT -> "input";
        case ARRAY -> owner.equals(CALLER) ? "input" : until == STILL_OPEN ? "output" : "workspace";
      };
    }
  }

  /** One allocation in one ledger. Running it frees the allocation, and notes that. */
  final class Line implements Runnable {
    private final int index;
    private final Runnable free;

    private Line(int index, Runnable free) {
      this.index = index;
      this.free = free;
    }

    @Override
    public void run() {
      free.run();
      synchronized (Ledger.this) {
        revise(index, entries.get(index).owner, clock++);
      }
    }

    /** Names the plan that has taken the allocation over. */
    void claim(Class<?> plan) {
      synchronized (Ledger.this) {
        revise(index, nameOf(plan), entries.get(index).until);
      }
      if (free instanceof Line outerLine) {
        outerLine.claim(plan);
      }
    }
  }

  /** A stretch of a job, which ends when this is closed. */
  public interface Span extends AutoCloseable {
    @Override
    void close();
  }

  /** Says that a job's memory depends on more than its shapes. */
  public static final class CannotRehearse extends UnsupportedOperationException {
    private static final long serialVersionUID = 1;

    public CannotRehearse(String reason) {
      super("the memory cannot be estimated: " + reason);
    }
  }

  public static final String HOST = "cpu";

  private static final String CALLER = "the caller";
  private static final int STILL_OPEN = Integer.MAX_VALUE;
  private static final ThreadLocal<@Nullable Ledger> CURRENT = new ThreadLocal<>();
  private static final AtomicInteger ACTIVE = new AtomicInteger();

  private final @Nullable Ledger outer = CURRENT.get();
  private final boolean rehearsal;
  private final List<Entry> entries = new ArrayList<>();
  private final TreeMap<Long, Long> hollow = new TreeMap<>();
  private final List<Buffer> kept = new ArrayList<>();
  private String phase = outer == null ? "set-up" : outer.phase;
  private String owner = outer == null ? CALLER : outer.owner;
  private boolean asked = outer != null && outer.asked;
  private boolean skipping;
  private int clock;
  private volatile boolean over;

  private Ledger(boolean rehearsal) {
    this.rehearsal = rehearsal || skipsWork();
    skipping = this.rehearsal;
  }

  /** Runs a job and returns its allocations. */
  public static List<Entry> trace(Runnable job) {
    return new Ledger(false).watch(job);
  }

  /** Returns the allocations that a job would make. */
  public static List<Entry> rehearse(Runnable job) {
    return new Ledger(true).watch(job);
  }

  /** As {@link #rehearse}, at a user's wish, so that their own code is part of the job. */
  public static List<Entry> estimate(Runnable job) {
    Ledger ledger = new Ledger(true);
    ledger.asked = true;
    return ledger.watch(job);
  }

  /**
   * Whether this is a rehearsal that the user knows nothing of, in which none of their code may
   * run.
   */
  public static boolean rehearsesUnasked() {
    Ledger ledger = current();
    return ledger != null && ledger.skipping && !ledger.asked;
  }

  /** Refuses a rehearsal of work whose memory only running it would show. */
  public static void requireInEarnest(String reason) {
    if (skipsWork()) {
      throw new CannotRehearse(reason);
    }
  }

  /** Whether this thread's allocations are traced or rehearsed. */
  public static boolean isRecording() {
    return current() != null;
  }

  /** Whether this thread is to leave out work on elements. */
  public static boolean skipsWork() {
    Ledger ledger = current();
    return ledger != null && ledger.skipping;
  }

  /** How many of these like rounds are to run: a rehearsal learns nothing from a third. */
  public static long rounds(long count) {
    return skipsWork() ? Math.min(count, 2) : count;
  }

  /** Whether an address has no elements behind it. */
  public static boolean isHollow(long address) {
    for (Ledger ledger = current(); ledger != null; ledger = ledger.outer) {
      if (ledger.holdsHollow(address)) {
        return true;
      }
    }
    return false;
  }

  /** Does work in earnest even in a rehearsal, unless the array that it reads is hollow. */
  public static <T> T onRealData(Viewed source, Supplier<T> work) {
    return isHollow(source.view.address()) ? work.get() : inEarnest(work);
  }

  /** Does work in earnest even in a rehearsal. It must not read hollow arrays. */
  public static <T> T inEarnest(Supplier<T> work) {
    Ledger ledger = current();
    if (ledger == null || !ledger.skipping) {
      return work.get();
    }
    ledger.skipping = false;
    try {
      return work.get();
    } finally {
      ledger.skipping = true;
    }
  }

  /** Begins a part of a job. Null, which try accepts, if nobody records. */
  public static @Nullable Span phase(String name, Class<?> owner) {
    Ledger ledger = current();
    return ledger == null ? null : ledger.label(name, owner);
  }

  /** Names the owner of what this thread allocates from now on, within the same phase. */
  public static @Nullable Span as(Class<?> owner) {
    Ledger ledger = current();
    return ledger == null ? null : ledger.label(ledger.phase, owner);
  }

  /** Notes an allocation, and returns what frees it and notes that too. */
  public static Runnable record(long bytes, String device, Kind kind, Runnable free) {
    Ledger innermost = current();
    return innermost == null ? free : innermost.note(bytes, device, kind, innermost.owner, free);
  }

  /** Notes the peak of a heap that is not ours, once it is empty again. */
  public static void recordPassing(long bytes, String owner) {
    Ledger innermost = current();
    if (innermost != null) {
      innermost.note(bytes, HOST, Kind.ARRAY, owner, () -> {}).run();
    }
  }

  /** The bytes that this thread's rehearsals hold in place of real ones. */
  static long hollowBytes(String device) {
    long bytes = 0;
    for (Ledger ledger = current(); ledger != null; ledger = ledger.outer) {
      bytes += ledger.rehearsal ? ledger.openBytes(device) : 0;
    }
    return bytes;
  }

  /** The rehearsal that this thread's new buffers belong to, if they are to be hollow. */
  static @Nullable Ledger rehearsal() {
    return skipsWork() ? current() : null;
  }

  /** Throws if something is used after the rehearsal that made it. */
  static void requireNotOver(@Nullable Ledger rehearsal) {
    if (rehearsal != null && rehearsal.over) {
      throw new IllegalStateException(
          "the array or plan was made for an estimate, and has no elements");
    }
  }

  /** Keeps a buffer from the collector, whose timing would change the estimate. */
  synchronized void keep(Buffer buffer) {
    kept.add(buffer);
  }

  synchronized void markHollow(long address, long bytes) {
    hollow.put(address, address + bytes);
  }

  synchronized void unmarkHollow(long address) {
    hollow.remove(address);
  }

  private static @Nullable Ledger current() {
    return ACTIVE.get() == 0 ? null : CURRENT.get();
  }

  private static String nameOf(Class<?> type) {
    return type.getNestHost().getSimpleName();
  }

  private Span label(String newPhase, Class<?> newOwner) {
    String formerPhase = phase;
    String formerOwner = owner;
    phase = newPhase;
    owner = nameOf(newOwner);
    return () -> {
      phase = formerPhase;
      owner = formerOwner;
    };
  }

  /** A trace passes its lines on to the ledgers around it, and a rehearsal does not. */
  private Runnable note(long bytes, String device, Kind kind, String maker, Runnable free) {
    Runnable all = free;
    for (Ledger ledger = this; ledger != null; ledger = ledger.rehearsal ? null : ledger.outer) {
      synchronized (ledger) {
        ledger.entries.add(
            new Entry(bytes, device, kind, maker, phase, ledger.clock++, STILL_OPEN));
        all = ledger.new Line(ledger.entries.size() - 1, all);
      }
    }
    return all;
  }

  private List<Entry> watch(Runnable job) {
    ACTIVE.incrementAndGet();
    CURRENT.set(this);
    try {
      job.run();
    } finally {
      CURRENT.set(outer);
      ACTIVE.decrementAndGet();
      over = true;
    }
    synchronized (this) {
      kept.clear();
      return List.copyOf(entries);
    }
  }

  private void revise(int index, String newOwner, int until) {
    Entry old = entries.get(index);
    entries.set(
        index, new Entry(old.bytes, old.device, old.kind, newOwner, old.phase, old.from, until));
  }

  private synchronized long openBytes(String device) {
    return entries.stream()
        .filter(entry -> entry.until == STILL_OPEN && entry.device.equals(device))
        .mapToLong(Entry::bytes)
        .sum();
  }

  private synchronized boolean holdsHollow(long address) {
    Map.Entry<Long, Long> below = hollow.floorEntry(address);
    return below != null && address < below.getValue();
  }
}
