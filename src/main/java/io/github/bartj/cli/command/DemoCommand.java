package io.github.bartj.cli.command;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.fft.Fft;
import io.github.bartj.io.ArrayFiles;
import io.github.bartj.mri.Espirit;
import io.github.bartj.mri.Pics;
import io.github.bartj.prior.Priors;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A first reconstruction that needs no data. */
@Command(name = "demo", description = "Simulates a scan, reconstructs it and draws the result.")
final class DemoCommand implements Callable<Integer> {
  private static final int SIZE = 256;
  private static final int COILS = 8;
  private static final int ACCELERATION = 3;
  private static final int CENTRAL_LINES = 24;

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "PICTURE", description = "The default is demo.png.")
  Path picture = Path.of("demo.png");

  @Override
  public Integer call() throws IOException {
    ArrayFiles.requireWritable(picture);
    print("Simulating %dx%d with %d coils, one line in %d.", SIZE, SIZE, COILS, ACCELERATION);
    try (Bart.Result coils = Bart.run("phantom -x" + SIZE + " -s" + COILS + " {out}");
        ComplexArray truth = ArrayMath.rss(coils.output(), Axis.COIL);
        Fft fft = Fft.of(coils.output().shape(), Axis.spatial()).centred().unitary();
        ComplexArray kspace = undersample(fft.execute(coils.output()));
        ComplexArray zeroFilled = zeroFilled(kspace)) {
      long start = System.nanoTime();
      reconstruct(kspace).close();
      long middle = System.nanoTime();
      try (ComplexArray image = reconstruct(kspace)) {
        print(
            "ESPIRiT and l1-wavelet SENSE took %.2f s while the JVM compiled them, then %.2f s.",
            (middle - start) * 1e-9, (System.nanoTime() - middle) * 1e-9);
        ArrayMath.abs(image, image);
        print(
            "The error (NRMSE) is %.3f, against %.3f for zero filling.",
            ArrayMath.nrmse(truth, image), ArrayMath.nrmse(truth, zeroFilled));
        draw(zeroFilled, image, truth);
      }
    }
    print("%s shows zero filling, the reconstruction and the truth.", picture);
    return 0;
  }

  private static ComplexArray reconstruct(ComplexArray kspace) {
    try (ComplexArray maps = Espirit.calibrate(kspace)) {
      return Pics.of(kspace, maps).prior(Priors.wavelet(0.002)).iterations(100).run();
    }
  }

  /** Adds noise and drops lines, in place. */
  private static ComplexArray undersample(ComplexArray kspace) {
    double deviation = 0.01 * ArrayMath.norm(kspace) / Math.sqrt((double) SIZE * SIZE * COILS);
    try (ComplexArray noise = ComplexArray.random(kspace.shape(), 1);
        ComplexArray noisy = ArrayMath.add(kspace, ArrayMath.scale(noise, noise, deviation));
        ComplexArray pattern =
            ComplexArray.generate(Shape.of(1, SIZE), i -> new Complex(isKept(i[1]) ? 1 : 0, 0))) {
      return ArrayMath.multiply(kspace, noisy, pattern);
    }
  }

  private static boolean isKept(long line) {
    long offset = line - SIZE / 2;
    return offset % ACCELERATION == 0 || Math.abs(offset) <= CENTRAL_LINES / 2;
  }

  private static ComplexArray zeroFilled(ComplexArray kspace) {
    try (Fft inverse = Fft.of(kspace.shape(), Axis.spatial()).centred().unitary().inverse();
        ComplexArray coils = inverse.execute(kspace)) {
      return ArrayMath.rss(coils, Axis.COIL);
    }
  }

  private void draw(ComplexArray... images) throws IOException {
    try (ComplexArray row = ComplexArray.allocate(Shape.of(SIZE, SIZE, images.length))) {
      for (int i = 0; i < images.length; i++) {
        row.slice(Axis.of(2), i).copyFrom(images[i]);
      }
      ArrayFiles.write(picture, row);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not a dependency.
  private void print(String format, Object... values) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(String.format(Locale.ROOT, format, values));
    out.flush();
  }
}
