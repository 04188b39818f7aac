package io.github.bartj.raw.source;

import io.github.bartj.internal.Unsettled;
import java.util.List;

/**
 * Why a scan gives no right image as it is.
 *
 * @param settledBy the options, any one of which removes it
 */
public record Obstacle(String reason, List<String> settledBy) {
  public static final String TRAJECTORY = "traj";
  public static final String SEQUENCE = "seq";
  public static final String METHOD = "method";
  public static final String AXES = "axes";

  public static Obstacle of(String reason, String... settledBy) {
    return new Obstacle(reason, List.of(settledBy));
  }

  public Unsettled refusal() {
    return new Unsettled(reason, settledBy.toArray(new String[0]));
  }
}
