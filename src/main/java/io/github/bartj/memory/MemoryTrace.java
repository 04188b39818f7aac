package io.github.bartj.memory;

import io.github.bartj.array.Device;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Peaks;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The native allocations of one job: those that it made, or in an estimate those that it would
 * make.
 */
public final class MemoryTrace {
  /** What an allocation is for. */
  public enum Use {
    /** An array that the caller made or read, or the part of a mapped file that is in use. */
    INPUT,
    /** What an FFT library or FINUFFT holds for a plan. */
    FFT_PLAN,
    /** A zero-padded or oversampled grid. */
    PADDING,
    /** Whatever else is needed on the way, BART's heap included. */
    WORKSPACE,
    /** What is still open when the job ends. */
    OUTPUT
  }

  /**
   * One allocation.
   *
   * @param bytes its size
   * @param device the name of the device that holds it
   * @param use what it is for
   * @param owner the operator, solver or method that asked for it
   * @param phase the part of the job that made it
   */
  public record Allocation(long bytes, String device, Use use, String owner, String phase) {}

  /**
   * The moment at which one part of a job holds most on one device.
   *
   * @param name the part
   * @param device the device's name
   * @param open the allocations that are open then, whichever phase made them
   */
  public record Phase(String name, String device, List<Allocation> open) {
    /** Returns the sum of the open allocations. */
    public long peakBytes() {
      return open.stream().mapToLong(Allocation::bytes).sum();
    }

    /** Returns that sum, item by item. */
    public Map<Use, Long> bytesByUse() {
      Map<Use, Long> items = new EnumMap<>(Use.class);
      Arrays.stream(Use.values()).forEach(use -> items.put(use, 0L));
      open.forEach(allocation -> items.merge(allocation.use, allocation.bytes, Long::sum));
      return items;
    }
  }

  private final List<Ledger.Entry> entries;
  private final List<Peaks.Peak> peaks;

  MemoryTrace(List<Ledger.Entry> entries) {
    this.entries = entries;
    peaks = Peaks.of(entries);
  }

  /** Returns every allocation, in order. Of a loop's like rounds an estimate has the first two. */
  public List<Allocation> allocations() {
    return convert(entries);
  }

  /** Returns the phases, in the order in which they begin. */
  public List<Phase> phases() {
    return peaks.stream()
        .map(peak -> new Phase(peak.phase(), peak.device(), convert(peak.open())))
        .toList();
  }

  /** Returns the most that is held on the host at once, which is the largest phase's peak. */
  public long peakBytes() {
    return peakBytes(Device.cpu());
  }

  /** Returns the most that is held on a device at once. */
  public long peakBytes(Device device) {
    return Peaks.bytes(peaks, device.toString());
  }

  /** Returns a table of each phase's peak, by use and owner. */
  @Override
  public String toString() {
    return peaks.stream().map(Peaks::itemise).collect(Collectors.joining());
  }

  private static List<Allocation> convert(List<Ledger.Entry> entries) {
    return entries.stream()
        .map(
            entry ->
                new Allocation(
                    entry.bytes(),
                    entry.device(),
                    Use.valueOf(entry.use().toUpperCase(Locale.ROOT).replace(' ', '_')),
                    entry.owner(),
                    entry.phase()))
        .toList();
  }
}
