package io.github.bartj.mri;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Rounds;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.newton.SignalImages;
import io.github.bartj.quant.Parameter;
import io.github.bartj.quant.SignalDictionary;
import io.github.bartj.quant.SignalModel;
import java.util.List;

/** The signals that a model is likely to give, for a first, linear reconstruction. */
final class ModelSubspace {
  /** A likely value lies within this factor of the start, or so many typical sizes from it. */
  private static final double REACH = 10;

  private static final int ENTRIES = 1000;
  private static final int MOST_FUNCTIONS = 10;

  /** The part of the signals' norm that a basis may miss. */
  private static final double MISSED = 0.002;

  private ModelSubspace() {}

  /** Returns the model with its bounds narrowed to the likely values. */
  static SignalModel likely(SignalModel model) {
    SignalModel narrow = model;
    for (Parameter p : model.parameters()) {
      if (p.kind() != Parameter.Kind.AMPLITUDE) {
        boolean ratios = p.lower() > 0;
        boolean cyclic = p.lower() < 0 && Double.isFinite(p.upper() - p.lower());
        double least = ratios ? p.start() / REACH : p.start() - REACH * p.typical();
        double most = ratios ? p.start() * REACH : p.start() + REACH * p.typical();
        narrow =
            cyclic
                ? narrow
                : narrow.with(p.within(Math.max(p.lower(), least), Math.min(p.upper(), most)));
      }
    }
    return narrow;
  }

  /** Returns a few orthonormal functions that span the signals within finite bounds. */
  static ComplexArray basis(SignalModel model) {
    try (Workspace owner = new Workspace()) {
      SignalDictionary dictionary = owner.own(dictionary(model));
      int most = Math.min(Math.min(model.echoes(), dictionary.size()), MOST_FUNCTIONS);
      ComplexArray basis = owner.own(dictionary.basis(most));
      ComplexArray signals = owner.own(model.signals(owner.own(dictionary.entries()).values()));
      ComplexArray unit =
          owner.own(ArrayMath.divide(signals, owner.own(ArrayMath.rss(signals, Axis.ECHO))));
      ComplexArray shares =
          owner.own(unit.like(unit.shape().without(Axis.ECHO).with(Axis.COEFFICIENT, most)));
      ArrayMath.multiplyConjugate(shares, unit, basis);
      double enough = ArrayMath.norm(unit) * Math.sqrt(1 - MISSED * MISSED);
      int count = Math.min(most, model.parameters().size());
      while (count < most && ArrayMath.norm(shares.range(Axis.COEFFICIENT, 0, count)) < enough) {
        count++;
      }
      return basis.range(Axis.COEFFICIENT, 0, count).copy();
    }
  }

  /** Returns the coefficients of the model's signals, made line by line to save memory. */
  static SignalImages.Signal inBasis(SignalModel model, ComplexArray basis) {
    return (maps, coefficients, slopes) -> {
      ComplexArray functions = basis.transpose(Axis.COEFFICIENT, Axis.COEFFICIENT2);
      Shape line = maps.shape().without(Axis.PHASE1).with(Axis.ECHO, model.echoes());
      try (ComplexArray jacobian = maps.like(line);
          ComplexArray signals = maps.like(line.without(Axis.COEFFICIENT))) {
        for (long y : Rounds.of(maps.size(Axis.PHASE1))) {
          model.evaluate(maps.slice(Axis.PHASE1, y), signals, jacobian);
          ArrayMath.multiplyConjugate(lineOf(coefficients, y), signals, functions);
          ArrayMath.multiplyConjugate(lineOf(slopes, y), jacobian, functions);
        }
      }
    };
  }

  private static ComplexArray lineOf(ComplexArray array, long y) {
    return array.slice(Axis.PHASE1, y).transpose(Axis.ECHO, Axis.COEFFICIENT2);
  }

  private static SignalDictionary dictionary(SignalModel model) {
    List<Parameter> all = model.parameters();
    long varied = all.stream().filter(p -> p.kind() != Parameter.Kind.AMPLITUDE).count();
    int count = (int) Math.max(2, Math.pow(ENTRIES, 1.0 / (double) Math.max(2, varied)));
    SignalDictionary.Builder builder = SignalDictionary.of(model);
    boolean first = true;
    for (Parameter p : all) {
      if (p.kind() != Parameter.Kind.AMPLITUDE) {
        builder.range(p.name(), p.lower(), p.upper(), count);
      } else if (first) {
        first = false;
      } else {
        builder.values(p.name(), 0.5, 2);
      }
    }
    return builder.build();
  }
}
