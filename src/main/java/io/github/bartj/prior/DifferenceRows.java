package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.DifferenceNorms;
import io.github.bartj.internal.kernel.DifferenceNorms.Norm;
import io.github.bartj.internal.kernel.DifferenceNorms.Row;
import io.github.bartj.internal.kernel.DifferenceNorms.Term;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import io.github.bartj.prior.SplitPrior.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of one of the {@link DifferenceNorms}, composed of the array primitives. */
final class DifferenceRows extends LinearOperator {
  private final List<Row> rows;
  private final Shape image;
  private final Axis stacked;
  private final Map<Integer, LinearOperator> differences = new HashMap<>();
  private final ComplexArray work;

  private DifferenceRows(List<Row> rows, int components, ComplexArray example, Axis stacked) {
    super(
        Shape.of(components * example.shape().elements()),
        example.shape().with(stacked, rows.size()));
    this.rows = rows;
    this.stacked = stacked;
    image = example.shape();
    work = own(example.like(image));
  }

  /** One part for each norm. Their input has the components one after the other. */
  static List<Part> parts(DifferenceNorms norms, ComplexArray example) {
    Axis stacked = Operators.directionsFor(example.shape());
    List<Part> parts = new ArrayList<>();
    try (Workspace unfinished = new Workspace()) {
      for (Norm norm : norms.norms()) {
        try (LinearOperator rows =
            new DifferenceRows(norm.rows(), norms.components(), example, stacked)) {
          Prior sum = new L1Prior(norm.weight(), norms.jointAxes() | Axis.mask(stacked));
          try (ComplexArray values = example.like(rows.outputShape())) {
            Proximal proximal = sum.plan(values);
            parts.add(unfinished.own(new Part(rows.share(), proximal)));
          }
        }
      }
      unfinished.handOver();
    }
    return parts;
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    out.fill(0, 0);
    for (int i = 0; i < rows.size(); i++) {
      for (Term term : rows.get(i).terms()) {
        add(out.slice(stacked, i), rows.get(i), term, component(in, term), false);
      }
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    out.fill(0, 0);
    for (int i = 0; i < rows.size(); i++) {
      for (Term term : rows.get(i).terms()) {
        add(component(out, term), rows.get(i), term, in.slice(stacked, i), true);
      }
    }
  }

  private void add(ComplexArray sum, Row row, Term term, ComplexArray x, boolean adjoint) {
    ComplexArray values = x;
    if (term.axis() != Term.NO_AXIS) {
      LinearOperator difference =
          differences.computeIfAbsent(
              term.axis(), axis -> own(Operators.differences(image, Axis.of(axis))));
      values = adjoint ? difference.applyAdjoint(x, work) : difference.apply(x, work);
    }
    ArrayMath.combine(sum, 1, sum, row.factor() * term.factor(), values);
  }

  private ComplexArray component(ComplexArray all, Term term) {
    long first = term.component() * image.elements();
    return all.range(Axis.READ, first, first + image.elements()).reshape(image);
  }
}
