package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.solve.Algorithm;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** {@code pics} in the Java engine. */
final class PicsPath implements FastPath {
  private static final float DEFAULT_STEP = 0.95f;
  private static final int DEFAULT_DEBUG_LEVEL = 2;
  private static final String[] COVERED =
      ("l= r= R= s= i= t= p= B= w= W= b= u= C= n e c S g I|ist fista m|admm a|pridu wavelet="
              + " alpha= gamma= tvscales= tvscales2= d= U|lowmem no-toeplitz")
          .split(" ", -1);

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, COVERED);
    List<String> names = options.operands(3, 3);
    operands.requireWritable(names.subList(2, names.size()));
    if (options.integer("d", 0) > DEFAULT_DEBUG_LEVEL) {
      throw new NotCovered("only BART has debugging output");
    }
    if (options.has("B") && !options.has("t")) {
      throw new NotCovered("a basis without a trajectory is not covered");
    }
    operands.allowDevice(options.has("g"));
    ComplexArray kspace = operands.input(names.get(0));
    ComplexArray maps = operands.input(names.get(1));
    Pics pics = Pics.of(kspace, maps);
    Shape image = kspace.shape().without(Axis.spatial()).without(Axis.COIL);
    for (Axis axis : Axis.spatial()) {
      image = image.with(axis, maps.size(axis));
    }
    if (options.has("B")) {
      ComplexArray basis = operands.input(options.value("B").orElseThrow());
      image = image.without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
      pics.basis(basis);
    }
    PicsTerms terms = new PicsTerms(options, image);
    Algorithm algorithm = terms.algorithm();
    setNumbers(pics.prior(terms.priors()).algorithm(algorithm), options);
    if (options.has("p")) {
      pics.pattern(operands.input(options.value("p").orElseThrow()));
    }
    if (options.has("W")) {
      if (algorithm == Algorithm.ADMM) {
        throw new NotCovered("BART's ADMM starts its splits at zero whatever -W gives");
      }
      pics.startFrom(operands.input(options.value("W").orElseThrow()));
    }
    Optional<String> positions = options.value("t");
    try (Trajectory trajectory =
        positions.isEmpty() ? null : NufftPath.trajectory(operands.input(positions.get()))) {
      if (trajectory != null) {
        NufftPath.requireInside(trajectory, maps.shape());
        pics.trajectory(trajectory);
      }
      operands.output(names.get(2), pics.run());
    }
  }

  private static void setNumbers(Pics pics, BartOptions options) throws NotCovered {
    float step = options.real("s", DEFAULT_STEP);
    float scale = options.real("w", 0);
    float rho = options.real("u", 0.5f);
    int iterations = options.integer("i", 30);
    int inner = options.integer("C", 10);
    if (step <= 0 || scale < 0 || rho <= 0 || iterations < 1 || inner < 1) {
      throw new NotCovered("the Java engine does not take these values");
    }
    pics.iterations(iterations).penalty(rho).innerIterations(inner).scaledAsInBart().step(step);
    if (options.has("e")) {
      pics.relativeStep(step);
    }
    if (scale > 0) {
      pics.scale(scale);
    }
    if (!options.has("S")) {
      pics.normalised();
    }
    if (options.has("c")) {
      pics.realValued();
    }
  }
}
