package io.github.bartj.jmh;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One command line on simulated data.
 *
 * @param line the command line, with {@code <name>} for each of the scan's files
 * @param target how many times faster than the tuned executable it should be
 */
record Workload(String name, Inputs files, String line, double target) {
  private static final Scan SLICE = new Scan(Scan.Sampling.LINES, 320, 320, 1, 8, 1, 1);
  private static final Scan CINE = new Scan(Scan.Sampling.LINES, 160, 160, 1, 8, 16, 1);
  private static final Scan VOLUME = new Scan(Scan.Sampling.POISSON, 128, 128, 128, 8, 1, 1);
  private static final Scan RADIAL = new Scan(Scan.Sampling.SPOKES, 256, 256, 1, 8, 1, 1);
  private static final Scan RADIAL_CINE = new Scan(Scan.Sampling.SPOKES, 160, 160, 1, 8, 16, 1);
  private static final String PICS = " <kspace> <maps> {out}";
  private static final double TARGET = 6;
  private static final String ONE_THREAD = "1t";
  private static final String EMBEDDED = "bart-";

  static final List<Workload> MAIN =
      List.of(
          new Workload("cart-cg", SLICE, "pics -S -l2 -r0.001 -i50" + PICS, TARGET),
          new Workload("cart-wavelet", SLICE, "pics -S -l1 -r0.005 -i100" + PICS, TARGET),
          new Workload("cart-tv", SLICE, "pics -S -R T:3:0:0.005 -i100" + PICS, TARGET),
          new Workload("cart-3d", VOLUME, "pics -S -l1 -r0.005 -i30" + PICS, TARGET),
          new Workload("cart-llr", CINE, "pics -S -R L:3:3:0.005 -b8 -i50" + PICS, TARGET),
          new Workload("ecalib-2d", SLICE, "ecalib -m1 <kspace> {out}", TARGET),
          new Workload("ecalib-3d", VOLUME, "ecalib -m1 <kspace> {out}", TARGET),
          new Workload("nlinv", SLICE, "nlinv -i10 <kspace> {out}", TARGET),
          new Workload("nufft-adjoint", RADIAL, "nufft -a <traj> <kspace> {out}", TARGET),
          new Workload("radial-cg", RADIAL, "pics -S -l2 -r0.001 -i30 -t <traj>" + PICS, TARGET),
          new Workload(
              "radial-wavelet", RADIAL, "pics -S -e -l1 -r0.001 -i50 -t <traj>" + PICS, TARGET),
          new Workload(
              "radial-dynamic",
              RADIAL_CINE,
              "pics -S -R T:1024:0:0.01 -u1 -i50 -t <traj>" + PICS,
              TARGET));

  /** The most used commands, kept from the fast paths, and one that does next to nothing. */
  static final List<Workload> COMMANDS =
      List.of(
          embedded(SLICE, "ones 1 1 {out}"),
          embedded(SLICE, "cc -p4 <kspace> {out}"),
          embedded(SLICE, "ecalib -m1 <kspace> {out}"),
          embedded(CINE, "extract 0 20 140 <kspace> {out}"),
          embedded(CINE, "fft -iu 3 <kspace> {out}"),
          embedded(CINE, "fmac -C -s8 <kspace> <maps> {out}"),
          embedded(CINE, "join 13 <kspace> <kspace> {out}"),
          embedded(SLICE, "nlinv -i6 <kspace> {out}"),
          embedded(SLICE, "noise -s1 <kspace> {out}"),
          embedded(RADIAL, "nufft -a <traj> <kspace> {out}"),
          embedded(SLICE, "phantom -x256 -s8 {out}"),
          embedded(SLICE, "pics -S -l1 -r0.005 -i30" + PICS),
          embedded(SLICE, "poisson -Y96 -Z96 -y2 -z2 -C24 {out}"),
          embedded(CINE, "reshape 1032 128 1 <kspace> {out}"),
          embedded(CINE, "resize -c 0 256 1 256 <kspace> {out}"),
          embedded(CINE, "rss 8 <kspace> {out}"),
          embedded(CINE, "saxpy 2 <kspace> <kspace> {out}"),
          embedded(CINE, "scale 2 <kspace> {out}"),
          embedded(CINE, "slice 3 2 <kspace> {out}"),
          embedded(SLICE, "traj -r -G -x512 -y401 {out}"),
          embedded(CINE, "transpose 0 1 <kspace> {out}"));

  private static Workload embedded(Scan scan, String line) {
    return new Workload(EMBEDDED + line.split(" ")[0], scan, line, 1);
  }

  static Stream<Workload> all() {
    return Stream.of(MAIN, COMMANDS, LongInputs.workloads()).flatMap(List::stream);
  }

  /** The workloads of a name such as cart-cg@230x180, or of a group such as long@128@4c. */
  static Stream<Workload> allNamed(String name) {
    String first = name.split("@")[0];
    List<Workload> group =
        switch (first) {
          case "main" -> MAIN;
          case "2d" -> MAIN.stream().filter(workload -> workload.scan().z() == 1).toList();
          case "commands" -> COMMANDS;
          case "long" -> LongInputs.workloads();
          default -> List.of(named(first));
        };
    return group.stream().map(workload -> named(workload.name + name.substring(first.length())));
  }

  /** Finds a workload by a name such as cart-cg, cart-cg@230x180 or cart-3d@64x64x64@32c. */
  static Workload named(String name) {
    String[] parts = name.split("@");
    Workload base =
        all()
            .filter(workload -> workload.name.equals(parts[0]))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("no workload is named " + parts[0]));
    Inputs files = base.files;
    for (int i = 1; i < parts.length; i++) {
      files = parts[i].equals(ONE_THREAD) ? files : files.varied(parts[i]);
    }
    String line = base.line;
    if (files instanceof Scan scan && !scan.equals(base.files)) {
      // From a trajectory alone, BART would guess an even size.
      line =
          line.replace("nufft -a", "nufft -a -x%d:%d:1".formatted(scan.x(), scan.y()))
              .replace("-m1", "-m" + scan.mapSets());
    }
    return new Workload(name, files, line, base.target);
  }

  /** The inputs of a main workload. */
  Scan scan() {
    return (Scan) files;
  }

  /** This workload, then the same on shapes that nobody tuned for. */
  Stream<Workload> withVariants() {
    if (files instanceof LongInputs) {
      return Stream.of("", "@64@3c", "@120@8c").map(suffix -> named(name + suffix));
    }
    String variants =
        scan().z() > 1
            ? "48x230x180 16x368x368 125x117x99 127x113x101 1c 3c 12c 64x64x64@32c"
            : "230x180 368x368 255x189 251x241 1c 3c 12c 32c";
    boolean takesMaps = line.contains("<maps>") || line.startsWith("ecalib");
    String[] suffixes = (variants + (takesMaps ? " 2m " : " ") + ONE_THREAD).split(" ");
    return Stream.concat(
        Stream.of(this), Stream.of(suffixes).map(suffix -> named(name + "@" + suffix)));
  }

  /** Every side gets this many. */
  int threads() {
    boolean one = List.of(name.split("@")).contains(ONE_THREAD);
    return one ? 1 : Runtime.getRuntime().availableProcessors();
  }

  /** Holds what depends on this processor: FFTW's wisdom, the reference result and the times. */
  Path folder() {
    return files.folder().resolve(name + "-" + Program.PROCESSOR + "-" + threads());
  }

  /** The tuned executable's result. */
  Path reference() {
    return folder().resolve("reference");
  }

  /** Each LAPACK gives singular vectors a phase of its own. */
  boolean hasArbitraryPhase() {
    return line.startsWith("cc ");
  }

  /** Outside the object a fit has only noise to follow, and BART's may end in NaN. */
  boolean fitsVoxels() {
    return line.startsWith("mobafit ");
  }

  boolean isEmbedded() {
    return name.startsWith(EMBEDDED);
  }

  /** The names of the scan's files that the line reads, in order. */
  List<String> inputs() {
    List<String> inputs = new ArrayList<>();
    for (String word : line.split(" ")) {
      if (word.startsWith("<")) {
        inputs.add(word.substring(1, word.length() - 1));
      }
    }
    return inputs;
  }

  String inMemory() {
    return line.replaceAll("<\\w+>", "{}");
  }

  /** The line for a program that runs in the scan's folder. */
  String onFiles(Path output) {
    return line.replaceAll("[<>]", "")
        .replace("{out}", files.folder().relativize(output).toString());
  }
}
