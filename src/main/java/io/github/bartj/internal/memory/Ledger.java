package io.github.bartj.internal.memory;

import java.lang.StackWalker.StackFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  /** What an allocation is for. */
  public enum Use {
    INPUT,
    FFT_PLAN,
    PADDING,
    WORKSPACE,
    OUTPUT
  }

  /** An allocation that was held from one event up to another. */
  public record Entry(
      long bytes, String device, Use use, String owner, String phase, int from, int until) {}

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

  private static final String LIBRARY = "io.github.bartj.";
  private static final int STILL_OPEN = Integer.MAX_VALUE;
  private static final ThreadLocal<@Nullable Ledger> CURRENT = new ThreadLocal<>();
  private static final AtomicInteger ACTIVE = new AtomicInteger();

  private final @Nullable Ledger outer = CURRENT.get();
  private final boolean rehearsal;
  private final List<Entry> entries = new ArrayList<>();
  private final TreeMap<Long, Long> hollow = new TreeMap<>();
  private final List<Buffer> kept = new ArrayList<>();
  private String phase = outer == null ? "set-up" : outer.phase;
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

  /** Names what this thread allocates from now on. Null, which try accepts, if nobody records. */
  public static @Nullable Span phase(String name) {
    Ledger ledger = current();
    if (ledger == null) {
      return null;
    }
    String before = ledger.phase;
    ledger.phase = name;
    return () -> ledger.phase = before;
  }

  /** Notes an allocation, and returns what frees it and notes that too. */
  public static Runnable record(long bytes, String device, Use use, Runnable free) {
    Ledger innermost = current();
    if (innermost == null) {
      return free;
    }
    List<String> callers = StackWalker.getInstance().walk(Ledger::callers);
    String owner = callers.stream().filter(name -> !isPlumbing(name)).findFirst().orElse("");
    boolean given = use == Use.WORKSPACE && callers.stream().allMatch(Ledger::onlyMakesArrays);
    Runnable all = free;
    for (Ledger ledger = innermost;
        ledger != null;
        ledger = ledger.rehearsal ? null : ledger.outer) {
      String name = owner.isEmpty() ? "the caller" : owner.substring(owner.lastIndexOf('.') + 1);
      all =
          ledger.add(
              new Entry(
                  bytes, device, given ? Use.INPUT : use, name, innermost.phase, 0, STILL_OPEN),
              all);
    }
    return all;
  }

  /** Notes the peak of a heap that is not ours, once it is empty again. */
  public static void recordPassing(long bytes, String owner) {
    for (Ledger ledger = current();
        ledger != null;
        ledger = ledger.rehearsal ? null : ledger.outer) {
      ledger
          .add(new Entry(bytes, HOST, Use.WORKSPACE, owner, ledger.phase, 0, STILL_OPEN), () -> {})
          .run();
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

  /** The library's classes between the job's own code and this allocation, innermost first. */
  private static List<String> callers(Stream<StackFrame> frames) {
    return frames
        .map(StackFrame::getClassName)
        .filter(name -> !name.startsWith("java."))
        .takeWhile(name -> name.startsWith(LIBRARY))
        .map(name -> name.substring(LIBRARY.length()).split("\\$", 2)[0])
        .takeWhile(name -> !name.startsWith("cli.") && !name.startsWith("memory."))
        .toList();
  }

  private static boolean isPlumbing(String name) {
    return name.startsWith("internal.memory.")
        || name.startsWith("array.")
        || name.endsWith(".Accelerator");
  }

  private static boolean onlyMakesArrays(String name) {
    return isPlumbing(name) || name.startsWith("io.") || name.startsWith("linop.Trajector");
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
      return entries.stream()
          .map(
              entry ->
                  entry.until == STILL_OPEN && entry.use == Use.WORKSPACE
                      ? changed(entry, Use.OUTPUT, entry.from, STILL_OPEN)
                      : entry)
          .toList();
    }
  }

  private synchronized Runnable add(Entry entry, Runnable free) {
    int index = entries.size();
    entries.add(changed(entry, entry.use, clock++, STILL_OPEN));
    return () -> {
      free.run();
      end(index);
    };
  }

  private synchronized void end(int index) {
    Entry entry = entries.get(index);
    entries.set(index, changed(entry, entry.use, entry.from, clock++));
  }

  private static Entry changed(Entry entry, Use use, int from, int until) {
    return new Entry(entry.bytes, entry.device, use, entry.owner, entry.phase, from, until);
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
