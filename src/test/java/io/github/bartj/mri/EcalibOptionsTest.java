package io.github.bartj.mri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.testing.BartExecutable;
import io.github.bartj.testing.Routed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EcalibOptionsTest {
  private static ComplexArray phantom() {
    try (Bart.Result made = Bart.run("phantom -k -x32 -s4 {out}")) {
      return made.output().copy();
    }
  }

  /** The same plane in each partition, seen alike by the coils. */
  private static ComplexArray slab(int partitions) {
    ComplexArray plane = phantom();
    ComplexArray noise = ComplexArray.random(plane.shape().with(Axis.PHASE2, partitions), 1);
    ArrayMath.scale(noise, noise, 1e-5 * ArrayMath.norm(plane));
    noise.slice(Axis.PHASE2, partitions / 2).copyFrom(plane);
    return noise;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-P -m1", "-1", "-1 -k5:4:1 -r20", "-d0 -m1 -r20 -c0.0001", "-S -t0.01 -m1"})
  void theEngineTakesTheOptionsOfScriptsAndTutorials(String options) {
    String line = "ecalib " + options + " {} {out}";
    ComplexArray kspace = phantom();
    try (Bart.Result result = Routed.run(line, kspace)) {
      // Outside the object, where nothing is cropped, eigenvalues tie and rounding decides.
      Shape part = options.contains("-c") ? Shape.of(14, 14, 1, 4) : result.output().shape();
      assertThat(
              ArrayMath.nrmse(
                  BartExecutable.output(line, kspace).centre(part), result.output().centre(part)))
          .isLessThan(1e-3);
    }
  }

  @Test
  void theFirstCoilOfCompressedDataIsThePrincipalComponent() {
    try (Bart.Result phantom = Bart.run("phantom -s8 -k {out}");
        Bart.Result fewer = Bart.run("cc -S -p4 {} {out}", phantom.output());
        Bart.Result turned = Routed.run("ecalib -m1 {} {out}", fewer.output());
        Bart.Result plain = Routed.run("ecalib -P -m1 {} {out}", fewer.output());
        Bart.Result _ = Bart.run("nrmse -s -t 0.000001 {} {}", turned.output(), plain.output())) {
      assertThat(ArrayMath.norm(plain.output())).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 8, 12})
  void aThinSlabGetsMapsInEveryPartition(int partitions) {
    try (Bart.Result result = Routed.run("ecalib -m1 {} {out}", slab(partitions))) {
      ComplexArray inside = result.output().centre(Shape.of(12, 12, partitions, 4));
      ComplexArray plane = Espirit.calibrate(phantom()).centre(Shape.of(12, 12, 1, 4));
      assertThat(
              ArrayMath.nrmse(
                  ArrayMath.abs(plane).broadcast(inside.shape()), ArrayMath.abs(inside)))
          .isLessThan(0.02);
    }
  }

  @Test
  void mapsThatWouldBeAllZeroAreRefused() {
    assertThatThrownBy(() -> Routed.run("ecalib -m1 -k6 {} {out}", slab(8)))
        .hasMessageContainingAll("all zero", "smaller kernel");
  }
}
