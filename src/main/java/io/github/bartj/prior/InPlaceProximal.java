package io.github.bartj.prior;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Buffer;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;

/** A proximal map with working memory, whose kernel changes one contiguous array. */
abstract class InPlaceProximal implements Proximal {
  final Workspace workspace = new Workspace();

  private final Shape shape;

  InPlaceProximal(Shape shape) {
    this.shape = shape;
  }

  /** The array has the planned shape, is contiguous, and is held. */
  abstract void update(ComplexArray x, double step);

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
      update(out, step);
    } finally {
      held.release();
    }
  }

  @Override
  public final synchronized void close() {
    workspace.close();
  }
}
