package io.github.bartj.internal.device;

import io.github.bartj.internal.backend.BartPrimitives;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.kernel.WaveletFilter;
import io.github.bartj.internal.kernel.WaveletShrinkage;
import io.github.bartj.internal.memory.View;

/** BART's primitives, queued on the calling thread's stream after whatever they depend on. */
final class QueuedPrimitives implements Primitives {
  private final Accelerator device;
  private final Primitives bart;

  QueuedPrimitives(Accelerator device, Driver driver) {
    this.device = device;
    bart = new BartPrimitives(driver);
  }

  @Override
  public void copy(View out, View x) {
    queue(out, x, x, () -> bart.copy(out, x));
  }

  @Override
  public void fill(View out, float real, float imaginary) {
    queue(out, out, out, () -> bart.fill(out, real, imaginary));
  }

  @Override
  public void scale(View out, View x, float real, float imaginary) {
    queue(out, x, x, () -> bart.scale(out, x, real, imaginary));
  }

  @Override
  public void combine(View out, float a, View x, float b, View y) {
    queue(out, x, y, () -> bart.combine(out, a, x, b, y));
  }

  @Override
  public void multiply(View out, View x, View y, boolean conjugateY) {
    queue(out, x, y, () -> bart.multiply(out, x, y, conjugateY));
  }

  @Override
  public void multiplyAdd(View out, View x, View y, boolean conjugateY) {
    queue(out, x, y, () -> bart.multiplyAdd(out, x, y, conjugateY));
  }

  @Override
  public double realDot(View x, View y) {
    device.drain();
    synchronized (device) {
      device.queueReading(x, y);
      return bart.realDot(x, y);
    }
  }

  @Override
  public void apply(View out, View x, Function function) {
    queue(out, x, x, () -> bart.apply(out, x, function));
  }

  @Override
  public void relate(View out, View x, View y, Relation relation) {
    queue(out, x, y, () -> bart.relate(out, x, y, relation));
  }

  @Override
  public void softThreshold(View out, View x, float threshold) {
    queue(out, x, x, () -> bart.softThreshold(out, x, threshold));
  }

  @Override
  public WaveletShrinkage waveletShrinkage(
      long[] sizes, int axes, int jointAxes, WaveletFilter filter) {
    WaveletShrinkage shrinkage = bart.waveletShrinkage(sizes, axes, jointAxes, filter);
    return new WaveletShrinkage() {
      @Override
      public void apply(View out, View in, float threshold, long[] shifts) {
        queue(out, in, in, () -> shrinkage.apply(out, in, threshold, shifts));
      }

      @Override
      public void close() {
        shrinkage.close();
      }
    };
  }

  private void queue(View out, View x, View y, Runnable work) {
    synchronized (device) {
      device.queue(out, x, y);
      work.run();
    }
  }
}
