package io.github.bartj.raw.simulation;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.raw.Recon;
import io.github.bartj.raw.Scan;
import io.github.bartj.raw.simulation.Protocol.Maps;
import io.github.bartj.raw.simulation.Protocol.Trait;
import io.github.bartj.testing.MrdWriter;
import io.github.bartj.testing.TwixWriter;
import java.io.IOException;
import java.nio.file.Path;

/** Hands a measurement to {@link Recon} as its protocol's container would. */
final class Export {
  private final Measurement scan;
  private final Protocol protocol;
  private final Workspace owner;
  private final boolean twix;
  private final MrdWriter mrd = new MrdWriter();
  private final TwixWriter siemens;

  private enum Kind {
    IMAGE(0, 0),
    BACKWARD(MrdWriter.REVERSED, TwixWriter.REFLECTED),
    REFERENCE(MrdWriter.CALIBRATION, TwixWriter.REFERENCE),
    NOISE(MrdWriter.NOISE, TwixWriter.NOISE);

    final long inMrd;
    final long inTwix;

    Kind(long inMrd, long inTwix) {
      this.inMrd = inMrd;
      this.inTwix = inTwix;
    }
  }

  Export(Measurement scan, Workspace owner) {
    this.scan = scan;
    this.protocol = scan.protocol();
    this.owner = owner;
    twix = protocol.container() == Protocol.Container.TWIX;
    siemens = new TwixWriter(protocol.seed() % 2 == 0, twixHeader());
  }

  Recon recon(Path folder) throws IOException {
    boolean inArray = protocol.container() == Protocol.Container.ARRAY;
    Recon recon = inArray ? Recon.of(scan.kspace()) : Recon.of(Scan.open(write(folder)));
    if (!protocol.path().isCartesian() && (inArray || twix)) {
      recon.trajectory(
          owner.own(Trajectory.of(scan.extra(), Trajectory.Unit.CYCLES_PER_FIELD_OF_VIEW)));
      recon.matrix(protocol.matrix());
    }
    return protocol.maps() == Maps.GIVEN ? recon.maps(scan.extra()) : recon;
  }

  private Path write(Path folder) throws IOException {
    Shape matrix = protocol.matrix();
    boolean cartesian = protocol.path().isCartesian();
    String mode = protocol.maps() == Maps.SEPARATE ? "separate" : "embedded";
    mrd.encoding(
        cartesian ? "cartesian" : protocol.path() == Protocol.Path.SPOKES ? "radial" : "spiral",
        cartesian ? CartesianScanner.grid(protocol) : matrix,
        matrix,
        MrdWriter.tag("parallelImaging/calibrationMode", mode));
    siemens.centreLine = cartesian ? (int) matrix.size(Axis.PHASE1) / 2 : 0;
    siemens.centrePartition = (int) matrix.size(Axis.PHASE2) / 2;
    if (protocol.has(Trait.NOISE_SCAN)) {
      add(Kind.NOISE, owner.own(whiteNoise()));
    }
    for (int slice = 0; slice < protocol.slices(); slice++) {
      mrd.at(MrdWriter.SLICE, slice).pose[2] = 10f * slice;
      siemens.at(TwixWriter.SLICE, slice).pose[2] = 10 * slice;
      if (protocol.maps() == Maps.SEPARATE) {
        at(0);
        addLines(Kind.REFERENCE, scan.extra().slice(Axis.SLICE, slice));
      }
      for (int frame = 0; frame < protocol.frames(); frame++) {
        at(frame);
        ComplexArray kspace = Measurement.part(protocol, scan.kspace(), slice, frame);
        if (cartesian) {
          addLines(
              protocol.has(Trait.BIPOLAR) && frame % 2 == 1 ? Kind.BACKWARD : Kind.IMAGE, kspace);
        } else {
          addReadouts(kspace, scan.extra().slice(Axis.TIME, frame));
        }
      }
    }
    return twix
        ? TwixWriter.write(folder.resolve("scan.dat"), true, siemens)
        : MrdWriter.write(folder.resolve("scan.h5"), mrd);
  }

  private void at(int frame) {
    boolean echoes = protocol.frameAxis() == Axis.ECHO;
    mrd.at(echoes ? MrdWriter.ECHO : MrdWriter.REPETITION, frame);
    siemens.at(echoes ? TwixWriter.ECHO : TwixWriter.REPETITION, frame);
  }

  private void at(long line, long partition) {
    mrd.at(MrdWriter.LINE, (int) line).at(MrdWriter.PARTITION, (int) partition);
    siemens.at(TwixWriter.LINE, (int) line).at(TwixWriter.PARTITION, (int) partition);
  }

  private void addLines(Kind kind, ComplexArray kspace) {
    long samples = kspace.size(Axis.READ);
    long missing = kind == Kind.REFERENCE ? 0 : CartesianScanner.missingSamples(protocol);
    mrd.centreSample =
        (int) (kind == Kind.BACKWARD ? samples - samples / 2 : samples / 2 - missing);
    siemens.centreSample = mrd.centreSample;
    for (long partition = 0; partition < kspace.size(Axis.PHASE2); partition++) {
      for (long line = 0; line < kspace.size(Axis.PHASE1); line++) {
        ComplexArray own =
            kspace
                .slice(Axis.PHASE1, line)
                .slice(Axis.PHASE2, partition)
                .range(Axis.READ, missing, samples);
        if (kind == Kind.REFERENCE
            ? CartesianScanner.isCentral(protocol, line)
            : ArrayMath.norm(own) > 0) {
          at(line, partition);
          add(kind, own);
        }
      }
    }
  }

  /** MRD gets two coordinates in ±0.5, and the third from the partition's counter. */
  private void addReadouts(ComplexArray kspace, ComplexArray cycles) {
    long readouts = TrajectoryScanner.readouts(protocol);
    for (long i = 0; i < kspace.size(Axis.PHASE2); i++) {
      float[] complex = cycles.slice(Axis.PHASE2, i).range(Axis.READ, 0, 2).toFloatArray();
      float[] path = new float[complex.length / 2];
      for (int j = 0; j < path.length; j++) {
        path[j] = complex[2 * j] / (float) protocol.matrix().size(Axis.READ);
      }
      at(i % readouts, i / readouts);
      add(Kind.IMAGE, kspace.slice(Axis.PHASE2, i).transpose(Axis.READ, Axis.PHASE1), path);
    }
  }

  private void add(Kind kind, ComplexArray line, float... path) {
    if (twix) {
      siemens.add(kind.inTwix, line);
    } else {
      mrd.add(kind.inMrd, line, path);
    }
  }

  /**
   * A tone for each coil has exactly the covariance of white noise, which leaves the truth as it
   * is.
   */
  private ComplexArray whiteNoise() {
    return ComplexArray.generate(
        Shape.of(64, 1, 1, protocol.coils()),
        at -> Complex.polar(1e-3, 2 * Math.PI * (double) (at[0] * (at[3] + 1)) / 64));
  }

  private String[] twixHeader() {
    Shape matrix = protocol.matrix();
    boolean slab = matrix.size(Axis.PHASE2) > 1;
    return new String[] {
      "sKSpace.lBaseResolution = " + matrix.size(0),
      "sKSpace.lPhaseEncodingLines = " + matrix.size(1),
      "sKSpace.lPartitions = " + matrix.size(2),
      "sKSpace.lImagesPerSlab = " + matrix.size(2),
      "sKSpace.ucDimension = " + (slab ? 4 : 2),
      "sKSpace.ucTrajectory = " + (protocol.path().isCartesian() ? 1 : 2),
      "sPat.ucRefScanMode = " + (protocol.maps() == Maps.SEPARATE ? 4 : 2),
      "sSliceArray.lSize = " + protocol.slices(),
      "sSliceArray.asSlice[0].dReadoutFOV = " + 5 * matrix.size(0),
      "sSliceArray.asSlice[0].dPhaseFOV = " + 5 * matrix.size(1),
      "sSliceArray.asSlice[0].dThickness = " + 5 * matrix.size(2)
    };
  }
}
