package io.github.bartj.cli;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.cli.BartOptions.Option;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.prior.WaveletPrior.Family;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code pics} in the Java engine. */
final class PicsPath implements FastPath {
  private static final float DEFAULT_STEP = 0.95f;

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "l=",
            "r=",
            "R=",
            "s=",
            "i=",
            "t=",
            "p=",
            "B=",
            "w=",
            "n",
            "e",
            "S",
            "wavelet=");
    List<String> names = options.operands(3, 3);
    Prior prior = prior(options);
    float step = options.real("s", DEFAULT_STEP);
    float scale = options.real("w", 0);
    int iterations = options.integer("i", 30);
    if (step <= 0 || scale < 0 || iterations < 1 || (options.has("B") && !options.has("t"))) {
      throw new NotCovered("the Java engine does not take these values");
    }
    ComplexArray maps = operands.input(names.get(1));
    Pics pics = Pics.of(operands.input(names.get(0)), maps).prior(prior).iterations(iterations);
    pics = options.has("e") ? pics.relativeStep(step) : pics.step(step);
    pics = scale > 0 ? pics.scale(scale) : pics;
    pics = options.has("S") ? pics : pics.normalised();
    if (options.has("p")) {
      pics.pattern(operands.input(options.value("p").orElseThrow()));
    }
    if (options.has("B")) {
      pics.basis(operands.input(options.value("B").orElseThrow()));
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

  /** As in BART, {@code -l} takes the {@code -r} before it, and else the last one. */
  private static Prior prior(BartOptions options) throws NotCovered {
    List<Option> terms = new ArrayList<>();
    String pending = "";
    String own = "";
    for (Option option : options.given()) {
      if (option.name().equals("r")) {
        pending = option.value();
      } else if (option.name().equals("l") || option.name().equals("R")) {
        terms.add(option);
        own = pending;
        pending = "";
      }
    }
    String weight = own.isEmpty() ? pending : own;
    float lambda = weight.isEmpty() ? 0 : weight(weight);
    if (terms.size() > 1) {
      throw new NotCovered("the Java engine takes one regularisation term");
    }
    String term = terms.isEmpty() ? "l2" : terms.getFirst().name() + terms.getFirst().value();
    String[] fields = term.split(":", -1);
    if (term.equals("l2")) {
      return Priors.l2(lambda);
    } else if (term.equals("l1")) {
      return wavelet(options, lambda, Axis.spatial(), new Axis[0]);
    } else if (fields[0].equals("RQ") && fields.length == 2) {
      return Priors.l2(weight(fields[1]));
    } else if (fields[0].equals("RW") && fields.length == 4) {
      return wavelet(options, weight(fields[3]), axes(fields[1]), axes(fields[2]));
    }
    throw new NotCovered("the Java engine does not have the term -" + term);
  }

  private static Prior wavelet(BartOptions options, float lambda, Axis[] axes, Axis[] joint)
      throws NotCovered {
    Family family =
        switch (options.value("wavelet").orElse("dau2")) {
          case "haar" -> Family.HAAR;
          case "dau2" -> Family.DAUBECHIES_2;
          case "cdf44" -> Family.CDF_44;
          default -> throw new NotCovered("unknown wavelet");
        };
    return Priors.wavelet(lambda)
        .along(axes)
        .jointly(joint)
        .family(family)
        .cycleSpinning(!options.has("n"));
  }

  private static float weight(String text) throws NotCovered {
    float weight = BartOptions.parseReal(text);
    if (!(weight >= 0 && Float.isFinite(weight))) {
      throw new NotCovered("the weight " + text + " is negative or infinite");
    }
    return weight;
  }

  private static Axis[] axes(String mask) throws NotCovered {
    int bits = BartOptions.parseInteger(mask);
    if (bits >>> Axis.values().length != 0) {
      throw new NotCovered("the bit mask " + mask + " names an axis beyond 15");
    }
    return Axis.fromMask(bits);
  }
}
