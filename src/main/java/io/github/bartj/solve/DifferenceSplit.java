package io.github.bartj.solve;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.DifferenceNorms;
import io.github.bartj.internal.kernel.DifferenceNorms.Norm;
import io.github.bartj.internal.kernel.DifferenceNorms.Row;
import io.github.bartj.internal.kernel.DifferenceNorms.Term;
import io.github.bartj.internal.kernel.Sweep;
import io.github.bartj.internal.memory.Workspace;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The split of {@link DifferenceNorms}, whose rows share their passes with the solver's updates.
 */
final class DifferenceSplit implements Split {
  private final Sweep.Fused sweep;
  private final int components;
  private final Group[] groups;

  /** GᴴG needs each row once, with the sum of its squared factors, however often it occurs. */
  private final Row[] distinct;

  private final ComplexArray[] work;
  private final IdentityHashMap<ComplexArray, ComplexArray[]> views = new IdentityHashMap<>();
  private final Function<ComplexArray, ComplexArray[]> cut;

  /** One norm, with an array for each row. */
  private record Group(double weight, Row[] rows, ComplexArray[] state, ComplexArray[] pull) {}

  /** The further components begin at element {@code first} of the unknowns. */
  DifferenceSplit(
      DifferenceNorms norms, ComplexArray example, long first, Sweep.Fused sweep, Workspace owner) {
    this.sweep = sweep;
    components = norms.components();
    Shape image = example.shape();
    Map<List<Term>, Double> squares = new LinkedHashMap<>();
    for (Norm norm : norms.norms()) {
      norm.rows()
          .forEach(row -> squares.merge(row.terms(), Math.pow(row.factor(), 2), Double::sum));
    }
    distinct =
        squares.entrySet().stream()
            .map(row -> new Row(row.getValue(), row.getKey()))
            .toArray(Row[]::new);
    work = new ComplexArray[distinct.length];
    Arrays.setAll(work, _ -> owner.own(example.like(image)));
    groups = new Group[norms.norms().size()];
    for (int i = 0; i < groups.length; i++) {
      Norm norm = norms.norms().get(i);
      Row[] rows = norm.rows().toArray(Row[]::new);
      ComplexArray[] state = new ComplexArray[rows.length];
      Arrays.setAll(state, _ -> owner.own(example.like(image)).fill(0, 0));
      groups[i] = new Group(norm.weight(), rows, state, Arrays.copyOf(work, rows.length));
    }
    cut =
        all -> {
          ComplexArray[] parts = new ComplexArray[components];
          for (int i = 0; i < components; i++) {
            long from = i == 0 ? 0 : first + (i - 1) * image.elements();
            parts[i] = all.range(Axis.READ, from, from + image.elements()).reshape(image);
          }
          return parts;
        };
  }

  @Override
  public void advance(ComplexArray x, Rule rule, ComplexArray out) {
    for (Group group : groups) {
      for (int i = 0; i < group.rows.length; i++) {
        Row row = group.rows[i];
        addRow(group.state[i], rule.gain() * row.factor(), row, x, false);
      }
      rule.shrink(sweep, group.state, group.pull, group.weight);
      addAdjoint(out, 1, group.rows, group.pull);
    }
  }

  @Override
  public void addNormal(ComplexArray x, double weight, ComplexArray out) {
    for (int i = 0; i < distinct.length; i++) {
      addRow(work[i], 1, distinct[i], x, true);
    }
    addAdjoint(out, weight, distinct, work);
  }

  private void addRow(ComplexArray sum, double weight, Row row, ComplexArray x, boolean fresh) {
    ComplexArray[] parts = views.computeIfAbsent(x, cut);
    for (int i = 0; i < row.terms().size(); i++) {
      Term term = row.terms().get(i);
      addTerm(sum, weight, term, parts[term.component()], 1, fresh && i == 0);
    }
  }

  /** Component by component, so that the terms of each sum follow each other. */
  private void addAdjoint(ComplexArray out, double weight, Row[] rows, ComplexArray[] values) {
    ComplexArray[] parts = views.computeIfAbsent(out, cut);
    for (int component = 0; component < components; component++) {
      for (int row = 0; row < rows.length; row++) {
        List<Term> terms = rows[row].terms();
        for (int i = 0; i < terms.size(); i++) {
          if (terms.get(i).component() == component) {
            double factor = weight * rows[row].factor();
            addTerm(parts[component], factor, terms.get(i), values[row], -1, false);
          }
        }
      }
    }
  }

  /** The neighbour at offset 1 gives the forward difference, and the one at -1 its adjoint. */
  private void addTerm(
      ComplexArray sum, double weight, Term term, ComplexArray x, int offset, boolean fresh) {
    double factor = weight * term.factor();
    double own = term.axis() == Term.NO_AXIS ? factor : -factor;
    if (fresh) {
      sweep.set(sum, own, x);
    } else {
      sweep.add(sum, own, x);
    }
    if (term.axis() != Term.NO_AXIS) {
      sweep.addNeighbours(sum, factor, x, term.axis(), offset);
    }
  }
}
