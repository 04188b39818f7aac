package io.github.bartj.grad;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.linop.LinearOperator;
import io.github.bartj.linop.Operators;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Records a computation on {@linkplain Variable variables}, and differentiates it in reverse.
 *
 * <pre>{@code
 * try (Tape tape = new Tape()) {
 *   Variable x = tape.variable(image);
 *   Variable loss = x.apply(encoding).minus(tape.constant(kspace)).squaredNorm();
 *   return tape.gradient(loss, x);
 * }
 * }</pre>
 *
 * <p>The gradient of a real loss L by a complex x is ∂L/∂Re x + i ∂L/∂Im x, so descent subtracts a
 * multiple of it. A tape keeps every intermediate array until it is closed. Operators and arrays
 * stay the caller's, and may be closed once they have been used. One thread uses a tape at a time.
 */
public final class Tape implements AutoCloseable {
  private final List<Variable> variables = new ArrayList<>();
  private final IdentityHashMap<Object, LinearOperator> operators = new IdentityHashMap<>();
  private final Workspace workspace = new Workspace();

  /** Makes an empty tape. */
  public Tape() {}

  /** Returns an input that gradients can be taken by. The array is not copied. */
  public Variable variable(ComplexArray array) {
    return borrowed(array, true);
  }

  /** Returns an input that needs no gradient. The array is not copied. */
  public Variable constant(ComplexArray array) {
    return borrowed(array, false);
  }

  /** Returns, as a new array, the gradient of the real part of a scalar by a variable. */
  public ComplexArray gradient(Variable loss, Variable by) {
    return gradients(loss, by).getFirst();
  }

  /** Returns, as new arrays, the gradients by several variables, for the price of one. */
  public List<ComplexArray> gradients(Variable loss, Variable... by) {
    require(loss).shape().require(Shape.of(), "the loss");
    boolean[] wanted = new boolean[variables.size()];
    for (Variable variable : by) {
      if (!require(variable).tracked) {
        throw new IllegalArgumentException(
            "a constant has no gradient; make the input with Tape.variable");
      }
      wanted[variable.index] = true;
    }
    try (Sums sums = new Sums(variables.size())) {
      pullBack(loss, wanted, sums);
      return Stream.of(by).map(variable -> sums.of(variable).copy()).toList();
    }
  }

  /** Frees every intermediate array. */
  @Override
  public void close() {
    workspace.close();
  }

  /** Records a new array, which the tape now owns. */
  Variable result(ComplexArray value, Variable... inputs) {
    return append(value, false, Stream.of(inputs).anyMatch(input -> input.tracked));
  }

  /** Records an array that stays the caller's. */
  Variable borrowed(ComplexArray array, boolean tracked) {
    workspace.checkOpen();
    return append(array.share(), true, tracked);
  }

  /** Ends the variables whose values are about to be written over. */
  void release(ComplexArray out) {
    View target = View.of(out);
    List<Variable> hit = variables.stream().filter(variable -> variable.liesIn(target)).toList();
    if (hit.stream().anyMatch(variable -> !variable.borrowed)) {
      throw new IllegalArgumentException(
          "the output is an array of the tape's, which gradients may need; pass one of your own");
    }
    hit.forEach(variable -> variable.overwrite(out));
  }

  /** The tape's own share of an operator. */
  LinearOperator operator(LinearOperator operator) {
    return operators.computeIfAbsent(operator, _ -> own(operator.share()));
  }

  /** The operator of a plan, which costs nothing until a gradient needs its adjoint. */
  LinearOperator operator(Fft plan) {
    return operators.computeIfAbsent(plan, _ -> own(Operators.fft(plan)));
  }

  <T extends AutoCloseable> T own(T part) {
    return workspace.own(part);
  }

  Variable require(Variable variable) {
    workspace.checkOpen();
    if (!equals(variable.tape)) {
      throw new IllegalArgumentException("the variable belongs to another tape");
    }
    return variable;
  }

  private Variable append(ComplexArray value, boolean borrowed, boolean tracked) {
    variables.add(new Variable(this, variables.size(), own(value), borrowed, tracked));
    return variables.getLast();
  }

  private void pullBack(Variable loss, boolean[] wanted, Sums sums) {
    boolean[] needed = wanted.clone();
    for (Variable variable : variables) {
      needed[variable.index] |= variable.edges.stream().anyMatch(e -> needed[e.input().index]);
    }
    sums.of(loss).fill(1, 0);
    for (Variable variable : variables.subList(0, loss.index + 1).reversed()) {
      Cancellation.check("the backward pass");
      if (sums.has(variable)) {
        for (Variable.Edge edge : variable.edges) {
          if (needed[edge.input().index]) {
            sums.add(edge.input(), edge.pullback().apply(sums.of(variable)));
          }
        }
        if (!wanted[variable.index]) {
          sums.drop(variable);
        }
      }
    }
  }
}
