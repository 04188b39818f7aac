package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.LinearOperator.Direction;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a planned composition: a real gain times its stages. The normal map goes forward through the
 * first {@code head} stages, through the normal map of the rest, and back.
 */
final class Pipeline implements AutoCloseable {
  private final List<LinearOperator> stages;
  private final double gain;
  private final int head;
  private final LinearOperator tail;

  /** What each stage but the last writes. Stages that work in place share their input's. */
  private final List<WorkingArray> results = new ArrayList<>();

  private final WorkingArray turned;
  private final Workspace workspace;

  /** The tail has the same normal map as the stages from {@code head} on. */
  Pipeline(
      List<LinearOperator> stages, double gain, int head, LinearOperator tail, Workspace parts) {
    this.stages = stages;
    this.gain = gain;
    this.head = head;
    this.tail = tail;
    for (LinearOperator stage : stages.subList(0, stages.size() - 1)) {
      results.add(
          !results.isEmpty() && worksInPlace(stage)
              ? results.getLast()
              : parts.own(new WorkingArray(stage.outputShape())));
    }
    turned =
        head > 0 && worksInPlace(tail)
            ? results.get(head - 1)
            : parts.own(new WorkingArray(tail.inputShape()));
    workspace = parts.handOver();
  }

  void forward(ComplexArray in, ComplexArray out) {
    int last = stages.size() - 1;
    scale(stages.get(last).run(Direction.FORWARD, advance(in, last), out), gain);
  }

  void backward(ComplexArray in, ComplexArray out) {
    scale(retreat(in, stages.size(), out), gain);
  }

  void gram(ComplexArray in, ComplexArray out) {
    ComplexArray middle = head == 0 ? out : turned.like(in);
    tail.run(Direction.NORMAL, advance(in, head), middle);
    scale(retreat(middle, head, out), gain * gain);
  }

  String explain(String title) {
    String steps =
        title + (gain == 1 ? "" : ", times " + (float) gain) + ", in order" + Chain.list(stages);
    if (stages.size() == 1) {
      return steps;
    }
    String around = head == 0 ? "" : "forward and back up to stage " + head + ", around ";
    String middle =
        tail.equals(stages.get(head)) ? " stage " + (head + 1) : Chain.list(List.of(tail));
    return steps + "\nnormal: " + around + "that of" + middle;
  }

  @Override
  public void close() {
    workspace.close();
  }

  /** Applies the first stages. */
  private ComplexArray advance(ComplexArray in, int count) {
    ComplexArray x = in;
    for (int i = 0; i < count; i++) {
      x = stages.get(i).run(Direction.FORWARD, x, results.get(i).like(in));
    }
    return x;
  }

  /** Applies the adjoints of the first stages, last first. */
  private ComplexArray retreat(ComplexArray in, int count, ComplexArray out) {
    ComplexArray y = in;
    for (int i = count - 1; i >= 0; i--) {
      y = stages.get(i).run(Direction.ADJOINT, y, i == 0 ? out : results.get(i - 1).like(in));
    }
    return y;
  }

  private static boolean worksInPlace(LinearOperator stage) {
    return stage.worksInPlace() && stage.inputShape().equals(stage.outputShape());
  }

  private static void scale(ComplexArray array, double factor) {
    if (factor != 1) {
      ArrayMath.scale(array, array, factor);
    }
  }
}
