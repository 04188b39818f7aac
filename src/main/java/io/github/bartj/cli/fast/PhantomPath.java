package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.fast.phantom.Coils;
import io.github.bartj.cli.fast.phantom.Ellipsoid;
import io.github.bartj.cli.fast.phantom.ImageSampler;
import io.github.bartj.cli.fast.phantom.KspaceSampler;
import io.github.bartj.internal.embedded.PhantomTable;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Rounds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code phantom} in the Java engine, for the phantoms that consist of ellipses. */
final class PhantomPath implements FastPath {
  private static final Set<String> GEOMETRIES = Set.of("c", "T", "NIST", "SONAR");
  private static final Set<PhantomTable> TUBES =
      Set.of(PhantomTable.TUBES, PhantomTable.NIST, PhantomTable.SONAR);
  private static final int LARGEST_SIZE = 1 << 14;

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "k",
            "x=",
            "s=",
            "S=",
            "t=",
            "coil=",
            "3",
            "b",
            "c",
            "T",
            "NIST",
            "SONAR",
            "rotation-angle=",
            "rotation-steps=");
    List<String> names = options.operands(1, 1);
    boolean inKspace = options.has("k") || options.has("t");
    boolean solid = options.has("3");
    PhantomTable table = geometry(options, solid);
    boolean tubes = TUBES.contains(table);
    int size = options.integer("x", 128);
    int steps = options.integer("rotation-steps", 1);
    float angle = options.real("rotation-angle", 0);
    if (size < 1
        || size > LARGEST_SIZE
        || steps < 1
        || !Float.isFinite(angle)
        || (options.has("x") && options.has("t"))
        || (options.has("S")
            && (inKspace || options.has("s") || Choice.of(options, GEOMETRIES).isPresent()))
        || (tubes ? solid : steps > 1 || options.has("b"))) {
      throw new NotCovered("the Java engine does not take these values");
    }
    Coils coils = coils(options, solid);
    // They are quick there, and scripts expect the same bits from a file and from a pipe.
    if (!inKspace && !solid && !coils.equals(Coils.UNIFORM)) {
      throw new NotCovered("the Java engine leaves flat coil images to BART");
    }
    operands.requireWritable(names);
    ComplexArray trajectory =
        options.has("t") ? operands.input(options.value("t").orElseThrow()) : null;
    Shape grid =
        trajectory == null
            ? Shape.of(size, size, solid ? size : 1).with(Axis.TIME, steps)
            : samples(trajectory);
    List<List<Ellipsoid>> parts =
        parts(
            options.has("S") ? List.of(Ellipsoid.EVERYWHERE) : Ellipsoid.of(table, solid),
            options.has("b"));
    KspaceSampler spectra =
        inKspace ? new KspaceSampler(coils, solid, reach(trajectory, size)) : null;
    ImageSampler images = new ImageSampler(coils, size);
    try (var _ = Ledger.phase("phantom", PhantomPath.class);
        ComplexArray result =
            ComplexArray.allocate(
                grid.with(Axis.COIL, coils.count()).with(Axis.COEFFICIENT, parts.size()))) {
      long frames = grid.size(Axis.TIME);
      for (long frame : Rounds.of(frames)) {
        // BART turns the first frame too.
        double degrees = (double) angle * (double) (frame + 1);
        for (int part = 0; part < parts.size(); part++) {
          List<Ellipsoid> shapes =
              parts.get(part).stream().map(shape -> tubes ? shape.turned(degrees) : shape).toList();
          ComplexArray out = result.slice(Axis.TIME, frame).slice(Axis.COEFFICIENT, part);
          if (spectra == null) {
            images.sample(shapes, out);
          } else {
            spectra.sample(
                shapes, out, trajectory == null ? null : trajectory.slice(Axis.TIME, frame));
          }
        }
        operands.progress((frame + 1.0) / (double) frames);
      }
      operands.output(names.getFirst(), result.share());
    }
  }

  private static PhantomTable geometry(BartOptions options, boolean solid) throws NotCovered {
    return switch (Choice.of(options, GEOMETRIES).orElse("")) {
      case "c" -> solid ? PhantomTable.BALL : PhantomTable.DISC;
      case "T" -> PhantomTable.TUBES;
      case "NIST" -> PhantomTable.NIST;
      case "SONAR" -> PhantomTable.SONAR;
      default -> solid ? PhantomTable.SOLID_HEAD : PhantomTable.HEAD;
    };
  }

  private static Coils coils(BartOptions options, boolean solid) throws NotCovered {
    int count = options.integer(options.has("S") ? "S" : "s", 0);
    if (count == 0 && !options.has("coil")) {
      return Coils.UNIFORM;
    }
    String model = options.value("coil").orElse(solid ? "HEAD_3D_64CH" : "HEAD_2D_8CH");
    int most = model.equals("HEAD_3D_64CH") ? 64 : model.equals("HEAD_2D_8CH") && !solid ? 8 : -1;
    if (count < 0 || count > most || options.values("coil").size() > 1) {
      throw new NotCovered("the Java engine does not have these coils");
    }
    return Coils.of(
        most == 8 ? PhantomTable.FLAT_COILS : PhantomTable.SOLID_COILS, Math.max(count, 1), solid);
  }

  private static Shape samples(ComplexArray trajectory) throws NotCovered {
    Shape samples = trajectory.shape().only(Axis.PHASE1, Axis.PHASE2, Axis.ECHO, Axis.TIME);
    if (!trajectory.shape().equals(samples.with(Axis.READ, 3))) {
      throw new NotCovered("the Java engine does not take a trajectory of this shape");
    }
    ArrayMath.requireFinite(trajectory, "the trajectory");
    return samples;
  }

  /** Three times the root mean square exceeds the longest frequency of any usual trajectory. */
  private static double reach(@Nullable ComplexArray trajectory, int size) {
    return trajectory == null
        ? size
        : 3 * ArrayMath.norm(trajectory) / Math.sqrt((double) trajectory.shape().elements() / 3);
  }

  /** The whole, or else the background and then each tube. */
  private static List<List<Ellipsoid>> parts(List<Ellipsoid> shapes, boolean apart) {
    List<List<Ellipsoid>> parts = new ArrayList<>();
    parts.add(shapes.stream().filter(shape -> !apart || shape.background()).toList());
    shapes.stream()
        .filter(shape -> apart && !shape.background())
        .forEach(tube -> parts.add(List.of(tube)));
    return parts;
  }
}
