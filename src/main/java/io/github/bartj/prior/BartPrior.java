package io.github.bartj.prior;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.BartTerm;
import io.github.bartj.internal.backend.BartTerm.Action;
import io.github.bartj.internal.memory.Rehearsable;
import io.github.bartj.internal.memory.View;
import io.github.bartj.linop.LinearOperator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A term whose transforms and proximal maps BART computes. Immutable. */
public final class BartPrior implements SplitPrior, Rehearsable {
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:[TGCVPF]:([0-9]{1,5})|R[12]):([0-9]{1,5}):"
              + "((?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]+)?)");
  private static final int MOST_SCALES = 5;

  // Where each option lies among the parameters.
  private static final int ALPHA = 0;
  private static final int GAMMA = 2;
  private static final int SCALES = 4;
  private static final int SECOND_SCALES = SCALES + MOST_SCALES;

  private final String term;
  private final float[] parameters;

  private BartPrior(String term, float[] parameters) {
    this.term = term;
    this.parameters = parameters;
  }

  static BartPrior of(String term) {
    Matcher fields = SPELLING.matcher(term);
    if (!fields.matches()) {
      throw new IllegalArgumentException(
          "'" + term + "' is neither [TGCVPF]:axes:joint:weight nor R1 or R2:joint:weight");
    }
    Priors.checkWeight(Float.parseFloat(fields.group(3)));
    if (fields.group(1) != null && Axis.fromMask(Long.parseLong(fields.group(1))).length == 0) {
      throw new IllegalArgumentException("the term " + term + " has no axes to act along");
    }
    float[] defaults = {1, (float) Math.sqrt(3), 1, 1};
    return new BartPrior(term, Arrays.copyOf(defaults, SECOND_SCALES + MOST_SCALES));
  }

  /** Returns this term with other weights than 1 and √3 for the first and second derivatives. */
  public BartPrior alpha(double first, double second) {
    return with(ALPHA, 2, first, second);
  }

  /** Returns this term with other weights than 1 for the two sides of an infimal convolution. */
  public BartPrior gamma(double first, double second) {
    return with(GAMMA, 2, first, second);
  }

  /** Returns this term with a factor on the differences along each of its axes, in their order. */
  public BartPrior scales(double... factors) {
    return with(SCALES, MOST_SCALES, factors);
  }

  /** As {@link #scales}, for the second side of an infimal convolution. */
  public BartPrior secondScales(double... factors) {
    return with(SECOND_SCALES, MOST_SCALES, factors);
  }

  @Override
  public List<Part> parts(ComplexArray example) {
    try (BartTerm bound = new BartTerm(term, parameters, example.shape().sizes())) {
      boolean extended = bound.unknowns() > example.shape().elements();
      Shape domain = extended ? Shape.of(bound.unknowns()) : example.shape();
      List<Part> parts = new ArrayList<>();
      for (int part = 0; part < bound.parts(); part++) {
        parts.add(new Part(new Transform(bound, part, domain), new Shrinkage(bound, part)));
      }
      return parts;
    }
  }

  @Override
  public String toString() {
    return "BART's term " + term;
  }

  private BartPrior with(int from, int room, double... values) {
    if (values.length > room) {
      throw new IllegalArgumentException("BART takes " + room + " factors, not " + values.length);
    }
    float[] changed = parameters.clone();
    for (int i = 0; i < room; i++) {
      changed[from + i] = i < values.length ? (float) Priors.checkWeight(values[i]) : 0;
    }
    return new BartPrior(term, changed);
  }

  /** The term is bound in the host's core, so a device's arrays are staged. */
  private static void run(
      BartTerm term, int part, Action action, ComplexArray out, ComplexArray in) {
    if (out.device().isHost()) {
      term.apply(part, action, View.of(out), View.of(in), 0);
      return;
    }
    try (ComplexArray source = in.to(Device.cpu());
        ComplexArray result = source.like(out.shape())) {
      term.apply(part, action, View.of(result), View.of(source), 0);
      out.copyFrom(result);
    }
  }

  private static final class Transform extends LinearOperator {
    private final BartTerm term;
    private final int part;

    Transform(BartTerm term, int part, Shape domain) {
      super(domain, Shape.of(term.coefficients(part)));
      this.term = term;
      this.part = part;
      own(term.share());
    }

    @Override
    protected void forward(ComplexArray in, ComplexArray out) {
      run(term, part, Action.FORWARD, out, in);
    }

    @Override
    protected void backward(ComplexArray in, ComplexArray out) {
      run(term, part, Action.ADJOINT, out, in);
    }
  }

  private static final class Shrinkage extends InPlaceProximal {
    private final BartTerm term;
    private final int part;

    Shrinkage(BartTerm term, int part) {
      super(Shape.of(term.coefficients(part)), Device.cpu());
      this.term = term;
      this.part = part;
      workspace.own(term.share());
    }

    @Override
    boolean needsHost() {
      return true;
    }

    @Override
    void update(ComplexArray x, double step) {
      term.apply(part, Action.PROXIMAL, View.of(x), View.of(x), (float) step);
    }
  }
}
