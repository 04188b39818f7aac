package io.github.bartj.internal;

import java.util.List;

/** The settings that more than one layer reads. */
public final class Settings {
  /** More threads than any single machine runs; a larger count is taken for a mistake. */
  public static final int MAX_THREADS = 1024;

  /** As many as BART has cuBLAS handles for. */
  public static final int MAX_STREAMS = 8;

  public static final Setting<Integer> THREADS =
      new Setting<>("BARTJ_NUM_THREADS", Settings::parseThreads, Settings::defaultThreads);

  public static final Setting<SimdLevel> SIMD =
      new Setting<>("BARTJ_SIMD", SimdLevel::parse, SimdLevel::newest);

  /** A name or a path; empty leaves the choice open, and the fused kernels their own transform. */
  public static final Setting<String> FFT_LIBRARY =
      new Setting<>("BARTJ_FFT_LIBRARY", text -> text, () -> "");

  public static final Setting<NufftChoice> NUFFT =
      new Setting<>("BARTJ_NUFFT", NufftChoice::parse, () -> NufftChoice.AUTO);

  public static final Setting<Boolean> FAST_PATHS =
      new Setting<>("BARTJ_FAST_PATHS", Settings::parseSwitch, () -> true);

  /** A name that {@link #parseDevice} accepts. */
  public static final Setting<String> DEVICE =
      new Setting<>("BARTJ_DEVICE", Settings::parseDevice, () -> "cpu");

  public static final Setting<Integer> CUDA_STREAMS =
      new Setting<>("BARTJ_CUDA_STREAMS", Settings::parseStreams, () -> 1);

  private Settings() {}

  public static String parseDevice(String text) {
    if (!text.matches("cpu|reference|cuda(:[0-9]{1,4})?")) {
      throw new IllegalArgumentException(
          "unknown device '" + text + "'; the choices are cpu, cuda, cuda:N and reference");
    }
    return text;
  }

  public static int checkStreams(int count) {
    return parseStreams(Integer.toString(count));
  }

  private static int parseStreams(String text) {
    if (!text.matches("[1-" + MAX_STREAMS + "]")) {
      throw new IllegalArgumentException(
          "the number of streams must be from 1 to " + MAX_STREAMS + ", not " + text);
    }
    return Integer.parseInt(text);
  }

  public static int checkThreads(int count) {
    if (count < 1 || count > MAX_THREADS) {
      throw badThreads(Integer.toString(count));
    }
    return count;
  }

  public static boolean parseSwitch(String text) {
    return oneOf(text, "on", "off").equals("on");
  }

  /** Returns the text if it is one of the choices, else lists them in an exception. */
  public static String oneOf(String text, String... choices) {
    if (!List.of(choices).contains(text)) {
      throw new IllegalArgumentException(
          "unknown value '" + text + "'; the choices are " + String.join(", ", choices));
    }
    return text;
  }

  private static int parseThreads(String text) {
    try {
      return checkThreads(Integer.parseInt(text));
    } catch (NumberFormatException e) {
      throw badThreads(text);
    }
  }

  private static int defaultThreads() {
    String counts = System.getenv("OMP_NUM_THREADS");
    if (counts == null || counts.isBlank()) {
      return Runtime.getRuntime().availableProcessors();
    }
    try {
      // OpenMP allows one count per nesting level.
      return parseThreads(counts.split(",", 2)[0].strip());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("OMP_NUM_THREADS=" + counts + ": " + e.getMessage(), e);
    }
  }

  private static IllegalArgumentException badThreads(String text) {
    return new IllegalArgumentException(
        "the thread count must be a whole number from 1 to " + MAX_THREADS + ", not " + text);
  }
}
