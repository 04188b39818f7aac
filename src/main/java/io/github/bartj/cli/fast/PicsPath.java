package io.github.bartj.cli.fast;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.Divergence;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.mri.sampling.Sampling;
import io.github.bartj.solve.Algorithm;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code pics} in the Java engine. */
final class PicsPath implements FastPath {
  private static final float DEFAULT_STEP = 0.95f;

  private static final String[] COVERED =
      ("l= r= R= s= i= t= p= B= w= W= b= u= C= n e c S g I|ist fista m|admm a|pridu wavelet="
              + " alpha= gamma= tvscales= tvscales2= d= U|lowmem no-toeplitz nufft-conf=")
          .split(" ", -1);

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options = BartOptions.parse(arguments, COVERED);
    List<String> names = options.operands(3, 3);
    operands.requireWritable(names.subList(2, names.size()));
    operands.log().follow(options);
    operands.allowDevice(options.has("g"));
    ComplexArray kspace = operands.input(names.get(0));
    ComplexArray maps = operands.input(names.get(1));
    Optional<String> positions = options.value("t");
    ComplexArray pattern = optional(options, "p", operands);
    if (positions.isEmpty()) {
      Pics pics = Pics.of(kspace, maps);
      solve(pattern == null ? pics : pics.pattern(pattern), kspace, maps, options, operands);
      return;
    }
    NufftPolicy policy = NufftOptions.policy(options);
    try (Trajectory given = NufftPath.trajectory(operands.input(positions.get()));
        MatrixSamples samples =
            new MatrixSamples(given, maps.shape(), NufftOptions.isPeriodic(options));
        Workspace owner = new Workspace()) {
      Sampling.requireAlong(given, kspace);
      Pics pics =
          Pics.of(samples.kept(kspace), maps).trajectory(samples.trajectory()).policy(policy);
      if (pattern == null && samples.dropsAny()) {
        pattern = owner.own(Sampling.pattern(kspace));
      }
      if (pattern != null) {
        pics.pattern(NufftOptions.isToeplitz(options) ? pattern : samples.kept(pattern));
      }
      solve(pics, kspace, maps, options, operands);
    }
  }

  static @Nullable ComplexArray optional(BartOptions options, String name, Operands operands)
      throws NotCovered, IOException {
    Optional<String> file = options.value(name);
    return file.isEmpty() ? null : operands.input(file.get());
  }

  private static void solve(
      Pics pics, ComplexArray kspace, ComplexArray maps, BartOptions options, Operands operands)
      throws NotCovered, IOException {
    Shape image =
        kspace
            .shape()
            .without(Axis.spatial())
            .without(Axis.COIL)
            .broadcast(maps.shape().only(Axis.spatial()));
    ComplexArray basis = optional(options, "B", operands);
    if (basis != null) {
      image = image.without(Axis.ECHO).with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
      pics.basis(basis);
    }
    PicsTerms terms = new PicsTerms(options, image);
    Algorithm algorithm = terms.algorithm();
    setNumbers(pics.prior(terms.priors()).algorithm(algorithm), options);
    ComplexArray start = optional(options, "W", operands);
    if (start != null) {
      if (algorithm == Algorithm.ADMM) {
        throw new NotCovered("BART's ADMM starts its splits at zero whatever -W gives");
      }
      pics.startFrom(start);
    }
    SolverLog log = new SolverLog(operands, algorithm, start == null);
    pics.onIteration(log)
        .onScale(s -> operands.log().print(Log.Level.DEBUG1, "Inverse scaling of the data: %f", s));
    try {
      operands.output(options.operands(3, 3).getLast(), pics.run());
    } catch (Divergence e) {
      throw new Divergence(e.getMessage() + "; leave out -s, or give -e and a step below 1");
    }
    log.finish();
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
    pics.iterations(iterations).penalty(rho).innerIterations(inner).scaledAsInBart();
    if (options.has("e")) {
      pics.relativeStep(step);
    } else if (options.has("s")) {
      pics.step(step);
    } else {
      pics.preferredStep(step);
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
