package io.github.bartj.jmh;

import io.github.bartj.array.Axis;
import io.github.bartj.array.Complex;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.cli.Router;
import io.github.bartj.io.ArrayFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A simulated acquisition: the files kspace, maps and, if it is radial, traj. */
record Scan(Sampling sampling, long x, long y, long z, long coils, long frames, long mapSets)
    implements Inputs {
  enum Sampling {
    /** Every third line, and 32 in the centre. */
    LINES,
    /** A Poisson disc that keeps one sample in 3.6. */
    POISSON,
    /** Golden-angle spokes, oversampled twice: 128, or 21 for each frame. */
    SPOKES
  }

  @Override
  public Scan varied(String suffix) {
    if (suffix.matches("\\d+c")) {
      return new Scan(sampling, x, y, z, Long.parseLong(suffix.replace("c", "")), frames, mapSets);
    }
    if (suffix.matches("\\d+m")) {
      return new Scan(sampling, x, y, z, coils, frames, Long.parseLong(suffix.replace("m", "")));
    }
    if (!suffix.matches(z > 1 ? "\\d+x\\d+x\\d+" : "\\d+x\\d+")) {
      throw new IllegalArgumentException("@" + suffix + " is not a variant of this workload");
    }
    long[] sizes = Stream.of(suffix.split("x")).mapToLong(Long::parseLong).toArray();
    return new Scan(sampling, sizes[0], sizes[1], z > 1 ? sizes[2] : 1, coils, frames, mapSets);
  }

  @Override
  public Path folder() {
    String name = "%s-%dx%dx%d-%dc-%df-%dm".formatted(sampling, x, y, z, coils, frames, mapSets);
    return Program.CACHE.resolve("benchmark").resolve(name.toLowerCase(Locale.ROOT));
  }

  @Override
  public void writeFiles() throws IOException {
    write("work-coils", Shape.of(x, y, z, coils), this::sensitivity);
    write("work-motion", Shape.of(x, y).with(Axis.TIME, frames), this::motion);
    bart("phantom -k -x%d%s work-a", Math.max(x, Math.max(y, z)), z > 1 ? " -3" : "");
    bart("resize -c 0 %d 1 %d 2 %d work-a work-b", x, y, z);
    bart("fft -i 7 work-b work-a");
    bart("fmac work-a work-motion work-b");
    bart("fmac work-b work-coils work-images");
    if (sampling == Sampling.SPOKES) {
      sampleSpokes();
    } else {
      sampleGrid();
    }
    bart("ecalib -m%d work-calibration maps", mapSets);
    try (Stream<Path> files = Files.list(folder())) {
      for (Path file : files.filter(f -> f.getFileName().toString().startsWith("work-")).toList()) {
        Files.delete(file);
      }
    }
  }

  private void sampleGrid() throws IOException {
    if (sampling == Sampling.POISSON) {
      bart("poisson -Y%d -Z%d -y2 -z2 -C24 work-mask", y, z);
    } else {
      write(
          "work-mask",
          Shape.of(1, y).with(Axis.TIME, frames),
          i -> {
            boolean central = i[1] >= y / 2 - 16 && i[1] < y / 2 + 16;
            return new Complex(central || (i[1] + i[Axis.TIME.index()]) % 3 == 0 ? 1 : 0, 0);
          });
    }
    bart("fft -u 7 work-images work-a");
    bart("noise -s1 -n0.0001 work-a work-b");
    bart("fmac work-b work-mask kspace");
    bart("slice 10 0 kspace work-calibration");
  }

  private void sampleSpokes() throws IOException {
    long spokes = frames > 1 ? 21 : 128;
    long samples = 2 * Math.max(x, y);
    bart("traj -r -G -x%d -y%d work-a", samples, spokes * frames);
    bart("vec %s %s 0 work-b", (double) x / samples, (double) y / samples);
    bart("fmac work-a work-b work-spokes");
    bart("reshape 1028 %d %d work-spokes traj", spokes, frames);
    bart("nufft traj work-images work-a");
    bart("noise -s1 -n0.0001 work-a kspace");
    bart("reshape 1028 %d 1 kspace work-a", spokes * frames);
    bart("nufft -i -x%d:%d:1 work-spokes work-a work-b", x, y);
    bart("fft -u 7 work-b work-calibration");
  }

  /** Coils stand on a ring, at heights that differ, and fall off with distance. */
  private Complex sensitivity(long[] index) {
    double angle = 2 * Math.PI * index[3] / coils;
    double dx = (double) index[0] / x - 0.5 - 0.6 * Math.cos(angle);
    double dy = (double) index[1] / y - 0.5 - 0.6 * Math.sin(angle);
    double dz = z == 1 ? 0 : (double) index[2] / z - 0.25 - 0.25 * (index[3] % 3);
    double squared = dx * dx + dy * dy + dz * dz;
    return Complex.polar(1 / (1 + 6 * squared), angle + 2 * Math.sqrt(squared));
  }

  /** A wave of brightness that crosses the object once. */
  private Complex motion(long[] index) {
    double phase = (double) index[Axis.TIME.index()] / frames + (double) index[0] / x;
    return new Complex(frames == 1 ? 1 : 1 + 0.3 * Math.sin(2 * Math.PI * phase), 0);
  }

  private void write(String name, Shape shape, Function<long[], Complex> element)
      throws IOException {
    try (ComplexArray array = ComplexArray.generate(shape, element)) {
      ArrayFiles.write(folder().resolve(name), array);
    }
  }

  private void bart(String format, Object... values) throws IOException {
    String line = String.format(Locale.ROOT, format, values);
    if (Files.exists(Program.simulator().file())) {
      Program.simulator().run(folder(), line);
      return;
    }
    // The bundle of gpu-check has no executable.
    List<String> words = new ArrayList<>();
    for (String word : line.split(" ")) {
      boolean file = !words.isEmpty() && word.matches("work-.*|kspace|maps|traj");
      words.add(file ? folder().resolve(word).toString() : word);
    }
    Router.create().run(words).close();
  }
}
