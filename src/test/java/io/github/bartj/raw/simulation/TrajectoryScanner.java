package io.github.bartj.raw.simulation;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Nufft;
import io.github.bartj.linop.Trajectory;

/** Measures spokes or spirals, which a slab repeats in each partition. */
record TrajectoryScanner(Protocol protocol, Workspace owner) {
  private static final int NYQUIST_ARMS = 12;

  Measurement measure() {
    Subject subject = new Subject(protocol);
    Shape matrix = protocol.matrix();
    long side = matrix.size(Axis.READ);
    int widening = protocol.has(Protocol.Trait.WIDE) ? 2 : 1;
    Shape wide = Shape.of(widening * side, widening * side, matrix.size(Axis.PHASE2));
    ComplexArray cycles = owner.own(cycles());
    ComplexArray factors = owner.own(ComplexArray.ofReal(Shape.of(3), widening, widening, 1));
    Shape all = cycles.shape().without(Axis.READ).with(Axis.COIL, protocol.coils());
    ComplexArray kspace = owner.own(ComplexArray.allocate(all.with(Axis.SLICE, protocol.slices())));
    ComplexArray truth = owner.own(ComplexArray.allocate(protocol.image()));
    Shape coilImages = protocol.image().with(Axis.COIL, protocol.coils());
    ComplexArray images =
        owner.own(ComplexArray.allocate(wide.broadcast(coilImages.without(Axis.spatial()))));
    for (int slice = 0; slice < protocol.slices(); slice++) {
      ComplexArray coils = owner.own(subject.coils(wide, slice));
      for (int frame = 0; frame < protocol.frames(); frame++) {
        ComplexArray object = owner.own(subject.object(wide, slice, frame));
        ArrayMath.multiply(Measurement.part(protocol, images, slice, frame), coils, object);
      }
    }
    truth.copyFrom(owner.own(ArrayMath.rss(images.centre(coilImages), Axis.COIL)));
    nufft(owner.own(ArrayMath.multiply(cycles, factors)), images.shape()).apply(images, kspace);
    Measurement.addNoise(protocol, ArrayMath.scale(kspace, kspace, widening), truth, 0);
    ComplexArray weighted = owner.own(ArrayMath.multiply(kspace, owner.own(areas(cycles))));
    ComplexArray gridded = owner.own(nufft(cycles, coilImages).applyAdjoint(weighted));
    return new Measurement(
        protocol, kspace, cycles, truth, owner.own(ArrayMath.rss(gridded, Axis.COIL)));
  }

  /** The readouts of one partition. */
  static long readouts(Protocol protocol) {
    double nyquist =
        protocol.path() == Protocol.Path.SPOKES
            ? Math.PI
                / 2
                * (double) protocol.matrix().size(0)
                * (protocol.has(Protocol.Trait.WIDE) ? 1.3 : 1)
            : NYQUIST_ARMS;
    return (long) Math.ceil(nyquist / protocol.acceleration());
  }

  private Nufft nufft(ComplexArray cycles, Shape images) {
    Trajectory trajectory =
        owner.own(Trajectory.of(cycles, Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW));
    return owner.own(Nufft.of(trajectory, images));
  }

  /** Each frame is turned against the one before, by a part of the gap between two readouts. */
  private ComplexArray cycles() {
    long side = protocol.matrix().size(Axis.READ);
    long partitions = protocol.matrix().size(Axis.PHASE2);
    long middle = partitions / 2;
    long readouts = readouts(protocol);
    boolean spokes = protocol.path() == Protocol.Path.SPOKES;
    long samples = spokes ? 2 * side : side * side / 8;
    Shape shape = Shape.of(3, samples, readouts * partitions).with(Axis.TIME, protocol.frames());
    return ComplexArray.generate(
        shape,
        at -> {
          double turn = ((double) (at[2] % readouts) + 0.382 * (double) at[10]) / (double) readouts;
          double way = (double) at[1] / (double) samples;
          // The spiral slows down at the centre, as a real one must.
          double radius =
              (double) side * (spokes ? way - 0.5 : way / Math.sqrt(0.1 + 0.9 * way) / 2);
          double angle = spokes ? Math.PI * turn : 2 * Math.PI * (turn + radius / NYQUIST_ARMS);
          long partition = at[2] / readouts - middle;
          double[] k = {radius * Math.cos(angle), radius * Math.sin(angle), (double) partition};
          return new Complex(k[(int) at[0]], 0);
        });
  }

  /** Each sample's share of the ring in which it lies. */
  private ComplexArray areas(ComplexArray cycles) {
    ComplexArray first = cycles.range(Axis.READ, 0, 2).slice(Axis.PHASE2, 0).slice(Axis.TIME, 0);
    float[] radii = owner.own(ArrayMath.rss(first, Axis.READ)).magnitudes();
    boolean spokes = protocol.path() == Protocol.Path.SPOKES;
    double[] areas = new double[radii.length];
    for (int i = 0; i < areas.length; i++) {
      double step =
          spokes ? 0.5 : (radii[Math.min(i + 1, radii.length - 1)] - radii[Math.max(i - 1, 0)]) / 2;
      areas[i] =
          (spokes ? 1 : 2)
              * Math.PI
              * Math.max(radii[i], step / 4)
              * step
              / (double) readouts(protocol);
    }
    return ComplexArray.ofReal(Shape.of(1, areas.length), areas);
  }
}
