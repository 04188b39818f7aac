package io.github.bartj.raw.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.simulation.Protocol.Maps;
import io.github.bartj.raw.simulation.Protocol.Trait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One scan of each kind that needs a calibration of its own, with the way that it must take. */
class CalibrationKindsTest {
  private static final Shape PLANE = Shape.of(40, 36);
  private static final Protocol.Path LINES = Protocol.Path.LINES;
  private static final Protocol.Path SPOKES = Protocol.Path.SPOKES;

  @TempDir Path folder;

  private Trial run(
      Protocol.Path path, Shape image, int coils, int factor, Maps maps, Trait... traits)
      throws IOException {
    int central = maps == Maps.EMBEDDED ? 14 : maps == Maps.FEW_LINES ? 4 : 0;
    return Trial.of(
        new Protocol(
            1,
            path,
            Protocol.Container.MRD,
            image.only(Axis.spatial()),
            (int) image.size(Axis.SLICE),
            (int) image.size(Axis.TIME),
            coils,
            factor,
            maps,
            central,
            0.005,
            Set.of(traits)),
        folder);
  }

  private static void assertRight(Trial trial, double most, String... said) {
    assertThat(trial.error()).as("%s", trial).isLessThan(most);
    assertThat(trial.said()).contains(said);
  }

  private static void assertRefused(Trial trial, String cause) {
    assertThat(trial.isRefused()).as("%s", trial).isTrue();
    assertThat(trial.said()).contains(cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7, 12})
  void thinSlabsAreCalibratedPlaneByPlane(int partitions) throws IOException {
    Shape slab = Shape.of(32, 34, partitions);
    assertRight(run(LINES, slab, 4, 2, Maps.EMBEDDED), 0.04, "plane by plane");
    assertRight(run(Protocol.Path.SHIFTED_LINES, slab, 4, 2, Maps.EMBEDDED), 0.04, "SENSE");
  }

  @Test
  void onlyAnObjectThatFoldsOverGetsTwoSets() throws IOException {
    assertRight(run(LINES, PLANE, 8, 2, Maps.EMBEDDED, Trait.WIDE), 0.04, "2 sets of maps");
    assertThat(run(LINES, PLANE, 8, 2, Maps.EMBEDDED).said()).doesNotContain("sets");
  }

  @Test
  void aliasesThatCannotBeToldApartAreRefused() throws IOException {
    assertRefused(run(LINES, PLANE, 2, 2, Maps.EMBEDDED, Trait.WIDE), "too few coils");
    assertRefused(run(LINES, PLANE, 8, 4, Maps.FEW_LINES, Trait.WIDE), "too few central lines");
    assertRefused(run(LINES, PLANE, 1, 2, Maps.NONE), "one coil cannot unfold");
  }

  /** In both, a second set from a smaller kernel fits the samples best and gives a wrong image. */
  @ParameterizedTest
  @ValueSource(longs = {100_154, 100_547})
  void aFreerModelDoesNotWinByFittingAliases(long seed) throws IOException {
    Trial trial = Trial.of(Protocol.draw(seed), folder);
    assertThat(trial.isRefused() || trial.error() < 0.1).as("%s", trial).isTrue();
  }

  @Test
  void aSliceOfNoiseLeavesTheOthersAlone() throws IOException {
    Shape slices = PLANE.with(Axis.SLICE, 3);
    assertRight(run(LINES, slices, 4, 2, Maps.EMBEDDED, Trait.EMPTY_SLICE), 0.04, "SENSE");
  }

  @Test
  void framesOfChangingContrastAreNotMixed() throws IOException {
    Shape series = PLANE.with(Axis.TIME, 4);
    assertRight(run(LINES, series, 6, 2, Maps.EMBEDDED, Trait.CHANGING), 0.04, "centre of k-space");
    assertRight(run(LINES, series, 6, 2, Maps.TURNS), 0.04, "mean of 4 frames");
    assertRefused(run(LINES, series, 6, 2, Maps.TURNS, Trait.CHANGING), "contrast or phase");
    Shape square = Shape.of(32, 32).with(Axis.TIME, 3);
    assertRight(
        run(Protocol.Path.SPIRAL, square, 6, 2, Maps.EMBEDDED, Trait.CHANGING), 0.06, "NLINV");
  }

  @Test
  void aStackIsSolvedInPlanes() throws IOException {
    for (int coils : new int[] {1, 3}) {
      assertRight(
          run(SPOKES, Shape.of(32, 32, 5), coils, 1, Maps.EMBEDDED), 0.04, "plane by plane");
    }
  }

  @Test
  void spokesCoverAnObjectThatIsWiderThanTheImage() throws IOException {
    assertRight(run(SPOKES, Shape.of(36, 36), 4, 1, Maps.EMBEDDED, Trait.WIDE), 0.03, "is wider");
  }
}
