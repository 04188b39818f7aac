package io.github.bartj.raw.simulation;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.Fft;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.raw.simulation.Protocol.Maps;
import io.github.bartj.raw.simulation.Protocol.Trait;
import java.util.SplittableRandom;

/** Measures lines of k-space. */
record CartesianScanner(Protocol protocol, Workspace owner) {
  /** The samples that an asymmetric echo leaves out. */
  static long missingSamples(Protocol protocol) {
    return protocol.has(Trait.ASYMMETRIC_ECHO) ? grid(protocol).size(Axis.READ) / 4 : 0;
  }

  static Shape grid(Protocol protocol) {
    Shape matrix = protocol.matrix();
    return matrix.with(Axis.READ, matrix.size(0) * (protocol.has(Trait.OVERSAMPLED) ? 2 : 1));
  }

  Measurement measure() {
    Subject subject = new Subject(protocol);
    Shape grid = grid(protocol);
    Shape all =
        grid.with(Axis.COIL, protocol.coils()).broadcast(protocol.image().without(Axis.spatial()));
    ComplexArray kspace = owner.own(ComplexArray.allocate(all));
    ComplexArray extra = owner.own(ComplexArray.zeros(all.without(protocol.frameAxis())));
    long lines = grid.size(Axis.PHASE1);
    Shape wide = grid.with(Axis.PHASE1, protocol.has(Trait.WIDE) ? 2 * lines : lines);
    for (int slice = 0; slice < protocol.slices(); slice++) {
      ComplexArray coils = owner.own(subject.coils(wide, slice));
      for (int frame = 0; frame < protocol.frames(); frame++) {
        fold(
            coils,
            subject.object(wide, slice, frame),
            Measurement.part(protocol, kspace, slice, frame));
      }
      if (protocol.maps() == Maps.SEPARATE) {
        fold(coils, subject.object(wide, slice, -1), extra.slice(Axis.SLICE, slice));
      } else if (protocol.maps() == Maps.GIVEN) {
        ComplexArray norms = owner.own(ArrayMath.rss(coils, Axis.COIL));
        extra.slice(Axis.SLICE, slice).copyFrom(owner.own(ArrayMath.divide(coils, norms)));
      }
    }
    ComplexArray truth = combined(kspace);
    Fft toKspace = owner.own(Fft.of(all, Axis.spatial()).centred().unitary());
    Measurement.addNoise(protocol, toKspace.execute(kspace, kspace), truth, 0);
    ArrayMath.multiply(kspace, kspace, owner.own(pattern(all.without(Axis.COIL, Axis.SLICE))));
    if (protocol.maps() == Maps.SEPARATE) {
      Fft own = owner.own(Fft.of(extra.shape(), Axis.spatial()).centred().unitary());
      Measurement.addNoise(protocol, own.execute(extra, extra), truth, 1);
    }
    ComplexArray zeroFilled = combined(owner.own(owner.own(toKspace.inverse()).execute(kspace)));
    ComplexArray maps = extra.centre(extra.shape().with(Axis.READ, protocol.matrix().size(0)));
    return new Measurement(
        protocol, kspace, protocol.maps() == Maps.GIVEN ? maps : extra, truth, zeroFilled);
  }

  /** Whether a line is among the adjacent central ones. */
  static boolean isCentral(Protocol protocol, long line) {
    long first = protocol.matrix().size(Axis.PHASE1) / 2 - protocol.central() / 2;
    return line >= first && line < first + protocol.central();
  }

  private ComplexArray combined(ComplexArray coilImages) {
    Shape kept = coilImages.shape().with(Axis.READ, protocol.matrix().size(0));
    return owner.own(ArrayMath.rss(coilImages.centre(kept), Axis.COIL));
  }

  /** What lies beyond one edge of the field of view comes in at the other. */
  private static void fold(ComplexArray coils, ComplexArray object, ComplexArray target) {
    try (object;
        ComplexArray images = ArrayMath.multiply(coils, object)) {
      long lines = target.size(Axis.PHASE1);
      target.copyFrom(images.centre(target.shape()));
      if (images.size(Axis.PHASE1) > lines) {
        try (ComplexArray opposite = ArrayMath.roll(images, Axis.PHASE1, lines)) {
          ArrayMath.combine(target, 1, target, 1, opposite.centre(target.shape()));
        }
      }
    }
  }

  private ComplexArray pattern(Shape shape) {
    int lines = (int) shape.size(Axis.PHASE1);
    int factor = protocol.acceleration();
    double[] lots = new SplittableRandom(protocol.seed()).doubles(lines).toArray();
    long firstLine = protocol.has(Trait.PARTIAL_FOURIER) ? lines / 4 : 0;
    long firstSample = missingSamples(protocol);
    return ComplexArray.generate(
        shape,
        at -> {
          long offset = at[1] - lines / 2;
          long shift =
              (protocol.path() == Protocol.Path.SHIFTED_LINES ? at[2] : 0)
                  + (protocol.maps() == Maps.TURNS ? at[protocol.frameAxis().index()] : 0);
          boolean regular =
              protocol.path() == Protocol.Path.RANDOM_LINES
                  ? lots[(int) at[1]] * factor
                      < 1 + (factor - 1) * (0.4 - (double) Math.abs(offset) / lines)
                  : (offset + shift) % factor == 0;
          boolean central = protocol.maps() != Maps.SEPARATE && isCentral(protocol, at[1]);
          boolean kept =
              (regular || central || factor == 1) && at[1] >= firstLine && at[0] >= firstSample;
          return new Complex(kept ? 1 : 0, 0);
        });
  }
}
