package io.github.bartj.cli.command;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.cli.support.Outputs;
import io.github.bartj.cli.support.ProgressBar;
import io.github.bartj.cli.support.Slices;
import io.github.bartj.internal.memory.MappedFile;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Fbp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@link Fbp} from file to file. */
@Command(
    name = "fbp",
    sortOptions = false,
    description = "Filtered back-projection of parallel-beam projections.")
@SuppressWarnings("NullAway.Init")
final class FbpCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "IN", description = "Detectors x angles x slices.")
  Path input;

  @Parameters(
      index = "1",
      paramLabel = "OUT",
      description = "The image, with the slices along axis 2.")
  Path output;

  @Option(
      names = "--size",
      paramLabel = "N",
      description = "The image's width; by default the detectors'.")
  @Nullable Integer size;

  @Option(names = "--filter", paramLabel = "NAME", description = "ramp (the default) or sinc.")
  Fbp.Filter filter = Fbp.Filter.RAMP;

  @Option(
      names = {"--centre", "--center"},
      paramLabel = "X",
      description = "The detector of the axis of rotation, from 0.")
  @Nullable Double centre;

  @Option(
      names = "--angles",
      paramLabel = "FILE",
      description = "Radians; by default even steps over a half turn.")
  @Nullable Path angles;

  @Option(names = "--detector-axis", paramLabel = "N", description = "The default is 0.")
  int detectorAxis;

  @Option(names = "--angle-axis", paramLabel = "N", description = "The default is 1.")
  int angleAxis = 1;

  @Option(names = "--no-mask", description = "Keep the corners outside the inscribed circle.")
  boolean unmasked;

  @Override
  public Integer call() throws IOException {
    Outputs.require(output, input, angles);
    try (ComplexArray projections = ArrayFiles.open(input, "");
        ProgressBar bar = ProgressBar.on(spec.commandLine().getErr())) {
      MappedFile.stream(projections);
      Axis detectors = Axis.of(detectorAxis);
      Axis views = Axis.of(angleAxis);
      Axis slices = Axis.of(projections.shape().without(detectors, views).rank() - 1);
      boolean stack = slices != detectors && slices != views;
      Fbp fbp =
          Fbp.of(stack ? Slices.cut(projections, slices) : projections).axes(detectors, views);
      fbp.filter(filter).circularMask(!unmasked).onProgress(bar);
      if (size != null) {
        fbp.size(size);
      }
      if (centre != null) {
        fbp.centre(centre);
      }
      if (angles != null) {
        fbp.angles(realParts(angles));
      }
      try (ComplexArray image = fbp.run(shape -> Outputs.array(output, shape))) {
        ArrayFiles.write(output, image);
      }
    }
    return 0;
  }

  private static double[] realParts(Path file) throws IOException {
    try (ComplexArray values = ArrayFiles.read(file)) {
      float[] parts = values.toFloatArray();
      return IntStream.range(0, parts.length / 2).mapToDouble(i -> parts[2 * i]).toArray();
    }
  }
}
