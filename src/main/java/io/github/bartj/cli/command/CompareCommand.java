package io.github.bartj.cli.command;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.support.Outputs;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.Pictures;
import io.github.bartj.mri.Comparison;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints how far an image is from a reference, and draws the difference. */
@Command(name = "compare", description = "Prints an image's NRMSE, PSNR and SSIM.")
@SuppressWarnings("NullAway.Init")
final class CompareCommand implements Callable<Integer> {
  private static final double TOLERANCE_MM = 0.05;

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "REFERENCE", description = "The image that counts as true.")
  Path reference;

  @Parameters(index = "1", paramLabel = "IMAGE", description = "The image to judge.")
  Path image;

  @Parameters(
      index = "2",
      arity = "0..1",
      paramLabel = "DIFFERENCE",
      description = "IMAGE less REFERENCE, as a picture or in any other format.")
  @Nullable Path output;

  @Option(names = "--scale", description = "First scale IMAGE to fit REFERENCE best.")
  boolean scale;

  @Option(
      names = "--range",
      paramLabel = "SPAN",
      description = "The range of values for PSNR and SSIM, instead of REFERENCE's.")
  @Nullable Double range;

  @Mixin PictureOptions picture = new PictureOptions();

  @Override
  public Integer call() throws IOException {
    if (output != null) {
      Outputs.require(output, reference, image);
    } else if (picture.any()) {
      throw new IllegalArgumentException("the options of a picture need its name, DIFFERENCE");
    }
    Geometry place = ArrayFiles.find(reference, "").geometry().orElse(null);
    Geometry other = ArrayFiles.find(image, "").geometry().orElse(null);
    try (Workspace owner = new Workspace()) {
      ComplexArray truth = owner.own(ArrayFiles.open(reference, ""));
      ComplexArray judged = alike(owner.own(ArrayFiles.open(image, "")), truth.shape(), owner);
      Comparison comparison = Comparison.of(truth, judged);
      comparison = range == null ? comparison : comparison.range(range);
      Comparison.Scores scores = (scale ? comparison.fitScale() : comparison).scores();
      if (output != null) {
        write(output, owner.own(comparison.difference()), place != null ? place : other);
      }
      print(scores, comparison.isSigned());
      if (place != null && other != null && lieApart(place, other, truth.shape())) {
        spec.commandLine()
            .getErr()
            .println("bartj: the images lie in different places, but were compared voxel by voxel");
      }
    }
    return 0;
  }

  /** NIfTI drops axes of size 1, and puts the slices third. */
  private ComplexArray alike(ComplexArray array, Shape wanted, Workspace owner) {
    if (array.shape().equals(wanted)) {
      return array;
    }
    if (!Arrays.equals(squeezed(slicesThird(array.shape())), squeezed(slicesThird(wanted)))) {
      throw new IllegalArgumentException(
          "%s is %s, but %s is %s".formatted(reference, wanted, image, array.shape()));
    }
    boolean planar = array.size(Axis.PHASE2) == 1;
    ComplexArray packed =
        owner.own((planar ? array.transpose(Axis.PHASE2, Axis.SLICE) : array).contiguous());
    ComplexArray shaped = packed.reshape(slicesThird(wanted));
    return wanted.size(Axis.PHASE2) == 1 ? shaped.transpose(Axis.PHASE2, Axis.SLICE) : shaped;
  }

  private static Shape slicesThird(Shape shape) {
    return shape.size(Axis.PHASE2) > 1
        ? shape
        : shape.with(Axis.PHASE2, shape.size(Axis.SLICE)).without(Axis.SLICE);
  }

  private static long[] squeezed(Shape shape) {
    return Arrays.stream(shape.sizes()).filter(size -> size > 1).toArray();
  }

  private static boolean lieApart(Geometry one, Geometry other, Shape shape) {
    double apart = 0;
    for (int corner = 0; corner < 8; corner++) {
      double[] at = new double[3];
      for (int axis = 0; axis < 3; axis++) {
        at[axis] = (corner >> axis & 1) * (double) (slicesThird(shape).size(axis) - 1);
      }
      Geometry.Vector there = other.position(at[0], at[1], at[2]);
      apart = Math.max(apart, one.position(at[0], at[1], at[2]).plus(-1, there).length());
    }
    return one.oriented() && other.oriented() && apart > TOLERANCE_MM;
  }

  private void write(Path file, ComplexArray difference, @Nullable Geometry geometry)
      throws IOException {
    if (picture.any() || Pictures.isPicture(file)) {
      picture
          .configure(Pictures.draw(difference).as(Pictures.Style.SIGNED).geometry(geometry))
          .write(file);
    } else {
      ArrayFiles.write(file, difference, geometry);
    }
  }

  private void print(Comparison.Scores scores, boolean signed) {
    PrintWriter out = spec.commandLine().getOut();
    out.printf(Locale.ROOT, "NRMSE     %.6g%n", scores.nrmse());
    out.printf(Locale.ROOT, "PSNR      %.4f dB%n", scores.psnr());
    out.printf(Locale.ROOT, "SSIM      %.6f%n", scores.ssim());
    out.printf(Locale.ROOT, "range     %.6g%n", scores.range());
    out.printf(Locale.ROOT, "scale     %.6g%n", scores.scale());
    out.println("compared  " + (signed ? "real values" : "magnitudes"));
  }
}
