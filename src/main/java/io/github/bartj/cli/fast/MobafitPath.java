package io.github.bartj.cli.fast;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.quant.Diffusion;
import io.github.bartj.quant.FatSpectrum;
import io.github.bartj.quant.InversionRecovery;
import io.github.bartj.quant.LookLocker;
import io.github.bartj.quant.MultiGradientEcho;
import io.github.bartj.quant.SignalModel;
import io.github.bartj.quant.SpinEchoDecay;
import io.github.bartj.quant.lanes.Formula;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.TileFit;
import io.github.bartj.quant.lanes.Voxels;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * {@code mobafit} in the Java engine. It takes BART's steps from BART's start, but solves each
 * directly. A voxel without signal gets zeros, and so does one whose steps run away to NaN.
 */
final class MobafitPath implements FastPath {
  /** With this many, BART's conjugate gradients have reached the direct solution. */
  private static final int LINEAR_ITERATIONS = 50;

  /** BART takes 3 T, with times in ms and so frequencies in kHz. */
  private static final FatSpectrum FAT = FatSpectrum.liver(3e-3);

  private record Job(
      Formula formula, boolean[] complex, MobafitValues values, int steps, boolean damped) {}

  @Override
  public void run(List<String> arguments, Operands operands) throws NotCovered, IOException {
    BartOptions options =
        BartOptions.parse(
            arguments,
            "T",
            "I",
            "L",
            "G",
            "D",
            "m=",
            "a",
            "i=",
            "B=",
            "init=",
            "scale=",
            "levenberg-marquardt",
            "liniter=",
            "min-flag=",
            "max-flag=",
            "max-mag-flag=",
            "min=",
            "max=");
    List<String> names = options.operands(3, 3);
    String kind = Choice.of(options, Set.of("T", "I", "L", "G", "D")).orElse("G");
    int steps = options.integer("i", 5);
    boolean magnitudes = options.has("a");
    if (steps < 1
        || options.integer("liniter", LINEAR_ITERATIONS) < LINEAR_ITERATIONS
        || (magnitudes && kind.equals("G"))
        || (options.has("B") && (magnitudes || !kind.equals("L")))) {
      throw new NotCovered("the Java engine does not take these values");
    }
    operands.requireWritable(names.subList(2, 3));
    SignalModel model = model(kind, options.integer("m", 1), operands.input(names.get(0)));
    int count = model.parameters().size();
    boolean[] complex = new boolean[count];
    for (int p = 0; p < count; p++) {
      // BART's plain exponentials have complex rates.
      complex[p] = !magnitudes && ("TD".contains(kind) || !model.parameters().get(p).isReal());
    }
    MobafitValues values = MobafitValues.of(options, count);
    Formula formula = magnitudes ? Formula.of(model).magnitudes() : Formula.of(model);
    ComplexArray images = operands.input(names.get(1));
    try (var _ = Ledger.phase("voxel-wise fit", MobafitPath.class);
        Workspace owner = new Workspace()) {
      if (options.has("B")) {
        ComplexArray basis = operands.input(options.value("B").orElseThrow());
        images = inBasis(images, basis, model.echoes(), owner);
        formula = formula.inBasis(basis);
      }
      requireShape(images, Voxels.grid(images.shape()).with(Axis.ECHO, formula.echoes()));
      if (formula.echoes() < (kind.equals("G") ? count - count / 3 : count)) {
        throw new NotCovered("there are fewer echoes than the parameters need");
      }
      ArrayMath.requireFinite(images, "the images");
      Job job = new Job(formula, complex, values, steps, options.has("levenberg-marquardt"));
      Voxels data = owner.own(Voxels.of(images));
      Voxels maps =
          owner.own(Voxels.allocate(Voxels.grid(images.shape()).with(Axis.COEFFICIENT, count)));
      data.forTiles(rows -> worker(job, rows, data, maps));
      operands.output(names.get(2), maps.array().share());
    }
  }

  private static LongConsumer worker(Job job, Rows rows, Voxels data, Voxels maps) {
    TileFit fit =
        new TileFit(rows, job.formula, true, job.complex, job.values.varied(), job.values);
    TileFit.Damping damping = new TileFit.Damping(0.1, 0.1, 10, job.values.scales());
    Row[] values = fit.values();
    return first -> {
      for (int echo = 0; echo < data.channels(); echo++) {
        data.load(fit.data()[echo], first, echo);
      }
      job.values.start(values);
      float[] sound = Row.peak(rows, fit.data());
      if (Rows.largestMagnitude(sound) > 0) {
        if (job.damped) {
          fit.descend(damping, job.steps);
        } else {
          for (int step = 0; step < job.steps; step++) {
            fit.step(true);
          }
        }
        rows.multiply(sound, sound, rows.isFinite(fit.misfit()));
      }
      for (Row value : values) {
        value.set(rows, rows.choose(sound, Rows.ZEROS, Rows.ONES), Row.ZERO);
      }
      job.values.project(rows, values);
      for (int p = 0; p < values.length; p++) {
        maps.store(values[p], first, p);
      }
    };
  }

  private static SignalModel model(String kind, int variant, ComplexArray encoding)
      throws NotCovered {
    requireShape(
        encoding,
        kind.equals("D")
            ? encoding.shape().only(Axis.ECHO, Axis.COEFFICIENT)
            : encoding.shape().only(Axis.ECHO));
    float[] parts = encoding.toFloatArray();
    double[] times = IntStream.range(0, parts.length / 2).mapToDouble(i -> parts[2 * i]).toArray();
    if (variant < 0
        || IntStream.range(0, times.length)
            .anyMatch(
                i ->
                    parts[2 * i + 1] != 0
                        || !Double.isFinite(times[i])
                        || (times[i] < 0 && !kind.equals("D")))) {
      throw new NotCovered("the Java engine takes only real times that are not negative");
    }
    return switch (kind.equals("G") ? kind + variant : kind) {
      case "T" -> SpinEchoDecay.of(times);
      case "I" -> InversionRecovery.of(times);
      case "L" -> LookLocker.of(times);
      case "D" -> diffusion(times, (int) encoding.size(Axis.ECHO));
      case "G0" -> MultiGradientEcho.waterFatWithoutDecay(FAT, times);
      case "G1" -> MultiGradientEcho.waterFat(FAT, times);
      case "G2" -> MultiGradientEcho.waterFatWithTwoDecays(FAT, times);
      case "G3" -> MultiGradientEcho.of(times);
      // BART's last model also grows with its frequency, which no signal does.
      default -> throw new NotCovered("the Java engine does not have this model");
    };
  }

  /** BART's exponent is the plain sum of the encodings times the parameters. */
  private static SignalModel diffusion(double[] encodings, int images) {
    double[][] weights = new double[images][encodings.length / images];
    for (int i = 0; i < images; i++) {
      int image = i;
      Arrays.setAll(weights[i], k -> -encodings[image + k * images]);
    }
    return Diffusion.ofWeights(weights);
  }

  /** Returns coefficients along ECHO, of images or of coefficients. */
  private static ComplexArray inBasis(
      ComplexArray images, ComplexArray basis, int echoes, Workspace owner) throws NotCovered {
    requireShape(basis, basis.shape().only(Axis.COEFFICIENT).with(Axis.ECHO, echoes));
    Shape grid = Voxels.grid(images.shape());
    Shape shape = grid.with(Axis.COEFFICIENT, basis.size(Axis.COEFFICIENT));
    if (images.shape().equals(shape)) {
      return images.transpose(Axis.ECHO, Axis.COEFFICIENT);
    }
    requireShape(images, grid.with(Axis.ECHO, echoes));
    return ArrayMath.multiplyConjugate(owner.own(images.like(shape)), images, basis)
        .transpose(Axis.ECHO, Axis.COEFFICIENT);
  }

  private static void requireShape(ComplexArray array, Shape shape) throws NotCovered {
    if (!array.shape().equals(shape)) {
      throw new NotCovered("the Java engine takes " + shape + " here, not " + array.shape());
    }
  }
}
