package io.github.bartj.cli.command;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.bart.Bart;
import io.github.bartj.bart.BartException;
import io.github.bartj.cli.Router;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Exercises each native library and the Java engine against something independent of it. */
@Command(name = "selftest", description = "Checks that this installation computes correctly.")
final class SelfTestCommand implements Callable<Integer> {
  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  private int failures;

  @Override
  public Integer call() {
    check("BART's command line", 0, SelfTestCommand::commandLine);
    check("FFT, against a plane wave's", 1e-5, SelfTestCommand::planeWave);
    check("BLAS and LAPACK, by an SVD", 1e-5, SelfTestCommand::singularValues);
    check("recovery from a failed command", 1e-5, SelfTestCommand::recovery);
    check("pics, against embedded BART", 1e-3, SelfTestCommand::pics);
    out().println(failures == 0 ? "All checks passed." : failures + " of the checks failed.");
    return failures == 0 ? 0 : 1;
  }

  private void check(String name, double tolerance, DoubleSupplier measure) {
    double error = measure.getAsDouble();
    boolean passed = error <= tolerance;
    failures += passed ? 0 : 1;
    out().printf(Locale.ROOT, "%-7s%s (error %.1e)%n", passed ? "ok" : "FAILED", name, error);
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }

  private static double commandLine() {
    PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
    return Math.abs(new Dispatcher(nowhere, nowhere, true).run(List.of("version", "-tv1.0.00")));
  }

  private static double planeWave() {
    Shape shape = Shape.of(15, 16);
    try (ComplexArray wave =
            ComplexArray.generate(
                shape, i -> Complex.polar(1, 2 * Math.PI * (i[0] * 2 / 15.0 + i[1] * 5 / 16.0)));
        ComplexArray peak = ComplexArray.zeros(shape).set(new Complex(240, 0), 2, 5);
        Bart.Result spectrum = Bart.run("fft -n 3 {} {out}", wave)) {
      return ArrayMath.nrmse(peak, spectrum.output());
    }
  }

  private static double singularValues() {
    try (ComplexArray matrix = ComplexArray.random(Shape.of(24, 12), 1);
        Bart.Result svd = Bart.run("svd -e {} {out} {out} {out}", matrix)) {
      return Math.abs(ArrayMath.norm(svd.output(1)) / ArrayMath.norm(matrix) - 1);
    }
  }

  private static double recovery() {
    try (ComplexArray small = ComplexArray.zeros(3);
        ComplexArray large = ComplexArray.zeros(4)) {
      Bart.run("saxpy 1 {} {} {out}", small, large).close();
      return Double.NaN;
    } catch (BartException | IllegalArgumentException expected) {
      return planeWave();
    }
  }

  private static double pics() {
    String line = "pics -S -l1 -r0.005 -i10 {} {} {out}";
    try (Bart.Result kspace = Bart.run("phantom -x32 -s4 -k {out}");
        Bart.Result maps = Bart.run("ecalib -m1 -r16 {} {out}", kspace.output());
        Bart.Result expected = Bart.run(line, kspace.output(), maps.output());
        Bart.Result image = Router.create().run(line, kspace.output(), maps.output())) {
      return ArrayMath.nrmse(expected.output(), image.output());
    }
  }
}
