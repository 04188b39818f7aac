package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Nlinv;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code nlinv} in the Java engine. */
final class NlinvPath implements FastPath {
  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "i=",
            "S",
            "N",
            "g",
            "M=",
            "alpha=",
            "reduction-factor=",
            "t=",
            "x|dims=",
            "nufft-conf=");
    List<String> names = options.operands(2, 3);
    operands.requireWritable(names.subList(1, names.size()));
    int iterations = options.integer("i", 8);
    float alpha = options.real("alpha", 1);
    float divisor = options.real("reduction-factor", 2);
    float least = options.real("M", 0);
    if (iterations < 0
        || !(alpha >= 0 && least >= 0 && divisor > 0)
        || (options.has("x") && !options.has("t"))) {
      throw new NotCovered("the Java engine does not take these values");
    }
    operands.allowDevice(options.has("g"));
    ComplexArray kspace = operands.input(names.get(0));
    if (kspace.shape().rank() > Axis.MAPS.index()
        || kspace.shape().only(Axis.spatial()).elements() == 1) {
      throw new NotCovered("the Java engine does not solve several frames as one problem");
    }
    Nlinv nlinv =
        Nlinv.of(kspace).iterations(iterations).regularisation(alpha, divisor, least).rawFactors();
    if (!options.has("S")) {
      nlinv.normalised();
    }
    Optional<String> positions = options.value("t");
    try (Trajectory trajectory =
        positions.isEmpty() ? null : NufftPath.trajectory(operands.input(positions.get()))) {
      if (trajectory != null) {
        Shape matrix = NufftPath.matrix(options, trajectory);
        NufftPath.requireInside(trajectory, matrix);
        nlinv
            .trajectory(trajectory, matrix)
            .policy(NufftOptions.policy(options, NufftPolicy.forCalibration()));
      }
      try (Nlinv.Result result = nlinv.run()) {
        if (!options.has("N")) {
          try (ComplexArray intensity = ArrayMath.rss(result.maps(), Axis.COIL)) {
            ArrayMath.multiply(result.image(), result.image(), intensity);
          }
        }
        operands.output(names.get(1), result.image().share());
        if (names.size() > 2) {
          operands.output(names.get(2), result.maps().share());
        }
      }
    }
  }
}
