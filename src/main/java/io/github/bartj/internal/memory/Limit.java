package io.github.bartj.internal.memory;

import io.github.bartj.internal.Setting;
import io.github.bartj.memory.MemoryLimitException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most native memory that arrays, plans and BART's heap may hold on each device. */
public final class Limit {
  private static final String PREFIXES = "KMGT";

  private static final Map<String, DeviceMemory> DEVICES = new ConcurrentHashMap<>();

  public static final Setting<Long> BYTES =
      new Setting<>("BARTJ_MEMORY_LIMIT", Limit::parse, () -> MachineMemory.usable(Path.of("/")));

  private Limit() {}

  /**
   * Reads a size such as {@code 8G}, {@code 1.5 GiB} or {@code 500MB}. The prefixes are powers of
   * 1024.
   */
  public static long parse(String text) {
    Matcher size =
        Pattern.compile("(?i)([0-9]{1,18}(?:\\.[0-9]{1,9})?)\\h*(?:([KMGT])i?)?B?").matcher(text);
    if (size.matches()) {
      int power =
          size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
      double bytes = Math.scalb(new BigDecimal(size.group(1)).doubleValue(), 10 * power);
      if (bytes >= 1 << 20) {
        return (long) bytes;
      }
    }
    throw new IllegalArgumentException(
        "the memory limit must be a size of at least 1M, such as 8G or 512M; the units are K, M, G and T");
  }

  /** Such as {@code 1.50 GiB}. */
  public static String format(long bytes) {
    int power =
        Math.min(PREFIXES.length(), (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
    return power == 0
        ? bytes + " B"
        : String.format(
            Locale.ROOT,
            "%.2f %ciB",
            Math.scalb((double) bytes, -10 * power),
            PREFIXES.charAt(power - 1));
  }

  /** Makes a device known by its name. */
  public static void register(DeviceMemory device) {
    DEVICES.put(device.toString(), device);
  }

  /** What may still be allocated on the host or on a device. */
  public static long room(String device) {
    return limit(device) - held(device) - Ledger.hollowBytes(device);
  }

  /** Throws unless this many more bytes fit. */
  public static void require(long bytes, String device) {
    if (bytes > limit(device) - held(device) && bytes <= limit(device)) {
      Buffer.collectForgotten();
    }
    if (bytes > limit(device) - held(device)) {
      throw exceeded("cannot allocate " + format(bytes), device, "");
    }
  }

  /** The least room on the host or any device in use. */
  static long leastRoom() {
    long least = room(Ledger.HOST);
    for (String device : DEVICES.keySet()) {
      least = Math.min(least, room(device));
    }
    return least;
  }

  /** A device's own size is its default limit. */
  private static long limit(String name) {
    DeviceMemory device = DEVICES.get(name);
    if (device == null) {
      return BYTES.get();
    }
    return BYTES.isChosen() ? Math.min(BYTES.get(), device.totalBytes()) : device.totalBytes();
  }

  private static long held(String name) {
    DeviceMemory device = DEVICES.get(name);
    return device == null ? LiveBytes.now() : device.liveBytes();
  }

  static MemoryLimitException exceeded(String what, String device, String details) {
    return new MemoryLimitException(
        what
            + " on "
            + device
            + ", but the memory limit is "
            + format(limit(device))
            + " (BARTJ_MEMORY_LIMIT), of which open arrays and plans hold "
            + format(held(device))
            + details);
  }
}
