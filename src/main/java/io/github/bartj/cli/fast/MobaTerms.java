package io.github.bartj.cli.fast;

import static io.github.bartj.cli.fast.InversionOptions.require;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.newton.SignalImages.Unknown;
import io.github.bartj.newton.SplitSteps.Term;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.prior.Proximal;
import io.github.bartj.prior.SplitPrior;
import io.github.bartj.prior.TotalVariation;
import java.util.ArrayList;
import java.util.List;

/** The terms of {@code moba -r}, on the vector of the maps and then the coils' coefficients. */
final class MobaTerms {
  private final List<Unknown> unknowns;
  private final boolean echoes;
  private final ComplexArray example;
  private final Workspace owner;

  /** For maps like the example; {@code echoes} is {@code -G}. The workspace owns the transforms. */
  MobaTerms(List<Unknown> unknowns, boolean echoes, ComplexArray example, Workspace owner) {
    this.unknowns = unknowns;
    this.echoes = echoes;
    this.example = example;
    this.owner = owner;
  }

  List<Term> read(List<String> given) throws NotCovered {
    List<Term> terms = new ArrayList<>();
    for (String text : given) {
      String[] fields = text.split(":", -1);
      // BART itself fails on the other terms with -L.
      String known = echoes ? "[QS]:[^:]+|W:[1-7]:(0|64):[^:]+" : "T:[1-7]:(0|64):[^:]+";
      require(text.matches(known), "the term " + text);
      float lambda = BartOptions.parseReal(fields[fields.length - 1]);
      require(lambda >= 0 && Float.isFinite(lambda), "the term " + text);
      terms.add(
          switch (fields[0]) {
            case "Q" -> new Term(null, _ -> (_, x, step) -> shrinkNorm(x, lambda * step));
            case "S" -> {
              require(lambda == 0, "the term " + text);
              yield new Term(null, _ -> (_, x, _) -> keepRatesPositive(x));
            }
            case "W" ->
                wavelet(Priors.wavelet(lambda).along(axes(fields[1])).jointly(axes(fields[2])));
            default ->
                variation(
                    Priors.totalVariation(lambda).along(axes(fields[1])).jointly(axes(fields[2])));
          });
    }
    return terms;
  }

  private static Axis[] axes(String mask) throws NotCovered {
    return Axis.fromMask(BartOptions.parseInteger(mask));
  }

  /** A smooth field map is left out. */
  private Term wavelet(Prior prior) {
    long count = unknowns.stream().filter(unknown -> unknown.smoothness() == null).count();
    return new Term(
        null,
        all -> {
          Proximal shrinkage = owner.own(prior.plan(maps(all).range(Axis.COEFFICIENT, 0, count)));
          return (_, x, step) -> {
            ComplexArray part = maps(x).range(Axis.COEFFICIENT, 0, count);
            shrinkage.apply(part, part, step);
          };
        });
  }

  private Term variation(TotalVariation prior) throws NotCovered {
    require(
        example.shape().only(prior.axes()).axes().length == prior.axes().length,
        "this total variation");
    SplitPrior.Part part = owner.own(prior.parts(example).getFirst());
    return new Term(part.transform(), _ -> part.proximal());
  }

  /** The map of the Euclidean norm itself, not of its square. */
  private static void shrinkNorm(ComplexArray x, double threshold) {
    double norm = ArrayMath.norm(x);
    ArrayMath.scale(x, x, norm > threshold ? 1 - threshold / norm : 0);
  }

  private void keepRatesPositive(ComplexArray x) {
    for (int index = 0; index < unknowns.size() - 1; index++) {
      if (unknowns.get(index).real()) {
        ComplexArray map = maps(x).slice(Axis.COEFFICIENT, index);
        ArrayMath.positive(map, map);
      }
    }
  }

  private ComplexArray maps(ComplexArray x) {
    return x.range(Axis.READ, 0, example.shape().elements()).reshape(example.shape());
  }
}
