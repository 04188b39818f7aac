package io.github.bartj.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs tests on the host, on the reference device, and on a GPU where there is one. */
public final class Devices {
  /** Marks the tests that {@code scripts/gpu-check} takes to a GPU. */
  public static final String TAG = "device";

  /** Marks a test with a {@link Device} parameter. */
  @Retention(RetentionPolicy.RUNTIME)
  @Tag(TAG)
  @ParameterizedTest
  @MethodSource("io.github.bartj.testing.Devices#all")
  public @interface OnAll {}

  /** As {@link OnAll}, without the host. */
  @Retention(RetentionPolicy.RUNTIME)
  @Tag(TAG)
  @ParameterizedTest
  @MethodSource("io.github.bartj.testing.Devices#besidesHost")
  public @interface BesidesHost {}

  private static final Optional<Device> GPU = findGpu();

  private Devices() {}

  public static List<Device> all() {
    List<Device> all = besidesHost();
    all.addFirst(Device.cpu());
    return all;
  }

  public static List<Device> besidesHost() {
    List<Device> devices = new ArrayList<>(List.of(Device.reference()));
    GPU.ifPresent(devices::add);
    return devices;
  }

  public static Optional<Device> gpu() {
    return GPU;
  }

  /** Asserts that a result lies on the device and is within a relative error of the host's. */
  public static void assertAgrees(
      ComplexArray onHost, ComplexArray result, Device device, double tolerance) {
    assertThat(result.device()).isEqualTo(device);
    try (ComplexArray back = result.to(Device.cpu())) {
      assertThat(ArrayMath.nrmse(onHost, back)).as("error on %s", device).isLessThan(tolerance);
    }
  }

  /** A GPU that {@code -Dbartj.test.device} names must open; else the first is used if it does. */
  private static Optional<Device> findGpu() {
    String named = System.getProperty("bartj.test.device", "");
    try {
      return Optional.of(Device.named(named.startsWith("cuda") ? named : "cuda"));
    } catch (IllegalStateException e) {
      if (named.startsWith("cuda")) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
