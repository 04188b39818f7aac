package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import java.util.ArrayList;
import java.util.List;

/** Operators on one input whose outputs follow each other along an axis. */
final class Stack extends LinearOperator {
  private final List<LinearOperator> blocks = new ArrayList<>();
  private final List<WorkingArray> packed = new ArrayList<>();
  private final WorkingArray term;
  private final ViewCache parts;

  Stack(Axis axis, List<LinearOperator> operands) {
    super(operands.getFirst().inputShape(), stackedShape(axis, operands));
    for (LinearOperator operand : operands) {
      blocks.add(adopt(operand));
      packed.add(own(new WorkingArray(operand.outputShape())));
    }
    term = own(new WorkingArray(inputShape()));
    parts = new ViewCache(whole -> split(whole, axis));
  }

  @Override
  public String explain() {
    return super.explain() + " of" + Chain.list(blocks);
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    ComplexArray[] views = parts.all(out);
    for (int i = 0; i < views.length; i++) {
      if (views[i].isContiguous()) {
        blocks.get(i).run(Direction.FORWARD, in, views[i]);
      } else {
        views[i].copyFrom(blocks.get(i).run(Direction.FORWARD, in, packed.get(i).like(in)));
      }
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    ComplexArray[] views = parts.all(in);
    for (int i = 0; i < views.length; i++) {
      ComplexArray part =
          views[i].isContiguous() ? views[i] : packed.get(i).like(in).copyFrom(views[i]);
      if (i == 0) {
        blocks.get(i).run(Direction.ADJOINT, part, out);
      } else {
        ArrayMath.combine(
            out, 1, out, 1, blocks.get(i).run(Direction.ADJOINT, part, term.like(in)));
      }
    }
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    Sum.addUp(blocks, Direction.NORMAL, in, out, term);
  }

  private ComplexArray[] split(ComplexArray whole, Axis axis) {
    ComplexArray[] views = new ComplexArray[blocks.size()];
    long from = 0;
    for (int i = 0; i < views.length; i++) {
      views[i] = whole.range(axis, from, from + blocks.get(i).outputShape().size(axis));
      from += views[i].size(axis);
    }
    return views;
  }

  private static Shape stackedShape(Axis axis, List<LinearOperator> operands) {
    LinearOperator first = operands.getFirst();
    long size = 0;
    for (LinearOperator operand : operands) {
      Shape output = operand.outputShape();
      operand.inputShape().require(first.inputShape(), "the input of a stacked operator");
      output.require(
          first.outputShape().with(axis, output.size(axis)), "the output of a stacked operator");
      size += output.size(axis);
    }
    return first.outputShape().with(axis, size);
  }
}
