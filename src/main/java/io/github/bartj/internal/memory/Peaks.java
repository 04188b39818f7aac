package io.github.bartj.internal.memory;

import io.github.bartj.internal.memory.Ledger.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The high points of a {@link Ledger}'s entries, which are in the order of their allocation. */
public final class Peaks {
  /** The moment at which a phase holds most on one device, and the entries that are open then. */
  public record Peak(String phase, String device, long bytes, List<Entry> open) {}

  private Peaks() {}

  /** One peak for each phase and device, in the order in which they first allocate. */
  public static List<Peak> of(List<Entry> entries) {
    Map<List<String>, long[]> highest = new LinkedHashMap<>();
    Map<String, Long> held = new HashMap<>();
    List<Entry> byEnd = entries.stream().sorted(Comparator.comparingInt(Entry::until)).toList();
    int ended = 0;
    for (Entry entry : entries) {
      for (; byEnd.get(ended).until() < entry.from(); ended++) {
        held.merge(byEnd.get(ended).device(), -byEnd.get(ended).bytes(), Long::sum);
      }
      long[] now = {held.merge(entry.device(), entry.bytes(), Long::sum), entry.from()};
      highest.merge(
          List.of(entry.phase(), entry.device()),
          now,
          (old, next) -> next[0] > old[0] ? next : old);
    }
    List<Peak> peaks = new ArrayList<>();
    highest.forEach(
        (key, at) -> {
          List<Entry> open =
              entries.stream()
                  .filter(
                      entry ->
                          entry.device().equals(key.get(1))
                              && entry.from() <= at[1]
                              && at[1] < entry.until())
                  .toList();
          peaks.add(new Peak(key.get(0), key.get(1), at[0], open));
        });
    return peaks;
  }

  /** The most that is held on a device at once. */
  public static long bytes(List<Peak> peaks, String device) {
    return peaks.stream()
        .filter(peak -> peak.device.equals(device))
        .mapToLong(Peak::bytes)
        .max()
        .orElse(0);
  }

  /** A table of a peak's bytes by use and owner, largest first. */
  public static String itemise(Peak peak) {
    Map<String, Long> items = new LinkedHashMap<>();
    for (Entry entry : peak.open) {
      items.merge(String.format("%-10s %s", entry.use(), entry.owner()), entry.bytes(), Long::sum);
    }
    StringBuilder text =
        new StringBuilder(
            String.format("%10s  %s, on %s\n", Limit.format(peak.bytes), peak.phase, peak.device));
    items.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(
            item ->
                text.append(
                    String.format("%14s  %s\n", Limit.format(item.getValue()), item.getKey())));
    return text.toString();
  }
}
