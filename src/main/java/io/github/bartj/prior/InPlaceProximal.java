package io.github.bartj.prior;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.kernel.Squares;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;

/** A proximal map with working memory, whose kernel changes one contiguous array. */
abstract class InPlaceProximal implements Proximal {
  final Workspace workspace = new Workspace(getClass());

  private final Shape shape;
  private final Device device;

  InPlaceProximal(Shape shape, Device device) {
    this.shape = shape;
    this.device = device;
  }

  /** The array has the planned shape, is contiguous, and is held. */
  abstract void update(ComplexArray x, double step);

  /** The λ of a term λ ‖·‖, whose map can work in any units. Other terms leave it at 1. */
  double normWeight() {
    return 1;
  }

  /** Whether {@link #update} takes host arrays alone, so that others have to go there and back. */
  boolean needsHost() {
    return false;
  }

  @Override
  public final synchronized void apply(ComplexArray in, ComplexArray out, double step) {
    workspace.checkOpen();
    in.shape().require(shape, "the input");
    out.shape().require(shape, "the output");
    if (needsHost() && !out.device().isHost()) {
      try (ComplexArray host = in.to(Device.cpu())) {
        apply(host, host, step);
        out.copyFrom(host);
      }
      return;
    }
    if (!device.equals(out.device())) {
      throw new IllegalArgumentException("the map is planned for " + device + ", not for " + out);
    }
    if (!out.isContiguous()) {
      try (ComplexArray packed = in.copy()) {
        apply(packed, packed, step);
        out.copyFrom(packed);
      }
      return;
    }
    if (!View.of(out).coincides(View.of(in))) {
      out.copyFrom(in);
    }
    Buffer held = View.of(out).buffer();
    held.acquire();
    try {
      double factor =
          Squares.areSafe(normWeight())
              ? 1
              : Squares.rescaling(ArrayMath.norm(out), shape.elements());
      if (factor == 1) {
        update(out, step);
      } else {
        update(ArrayMath.scale(out, out, factor), factor * step);
        ArrayMath.scale(out, out, 1 / factor);
      }
    } finally {
      held.release();
    }
  }

  @Override
  public final synchronized void close() {
    workspace.close();
  }
}
