package io.github.bartj.raw.reader;

import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Obstacle;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * MRD's flag for a surface-coil correction scan. Siemens' converter sets it on the image lines that
 * have twix's raw-data correction bit, and neither applies nor keeps their factors.
 */
final class CoilCorrectionFlag {
  private static final int PROBED = 32;

  /** The usual factor of 2 leaves a quarter of the noise's power. */
  private static final double LEAST_NOISE = 0.5;

  private CoilCorrectionFlag() {}

  /** Leaves marked lines out, unless they are like the others and fill the gaps between them. */
  static void settle(List<Readout> readouts, BitSet marked, Protocol protocol, Probe probe)
      throws IOException {
    int[] numbers = marked.stream().filter(i -> readouts.get(i).use() == Kind.IMAGE).toArray();
    if (numbers.length == 0) {
      return;
    }
    List<Readout> lines = Arrays.stream(numbers).mapToObj(readouts::get).toList();
    List<Readout> others =
        IntStream.range(0, readouts.size())
            .filter(i -> !marked.get(i) && readouts.get(i).use() == Kind.IMAGE)
            .mapToObj(readouts::get)
            .toList();
    if (others.isEmpty()) {
      return;
    }
    Set<String> places = others.stream().map(Readout::place).collect(Collectors.toSet());
    Set<List<Integer>> sizes = others.stream().map(one -> sizes(one)).collect(Collectors.toSet());
    boolean repeats = lines.stream().anyMatch(one -> places.contains(one.place()));
    if ((repeats && !protocol.fromSiemens)
        || !lines.stream().allMatch(one -> sizes.contains(sizes(one)))) {
      Arrays.stream(numbers).forEach(i -> readouts.set(i, Readout.unused(Kind.COIL_CORRECTION)));
    } else if (protocol.fromSiemens && noise(lines, probe) < LEAST_NOISE * noise(others, probe)) {
      protocol.obstacles.add(
          Obstacle.of(
              "some lines were recorded at a lower gain, and the conversion lost their factors;"
                  + " reconstruct the twix file, or give a method to take them as they are",
              Obstacle.METHOD));
    }
  }

  private static List<Integer> sizes(Readout readout) {
    return List.of(readout.samples(), readout.coils());
  }

  /** The median power of second differences at a readout's far end, which hold little signal. */
  private static double noise(List<Readout> lines, Probe probe) throws IOException {
    double[] powers = new double[Math.min(PROBED, lines.size())];
    for (int i = 0; i < powers.length; i++) {
      for (float[] coil :
          probe.samples(lines.get((int) ((long) i * lines.size() / powers.length)))) {
        for (int at = coil.length * 3 / 4; at + 4 < coil.length; at++) {
          powers[i] += Math.pow(coil[at] - 2.0 * coil[at + 2] + coil[at + 4], 2);
        }
      }
    }
    Arrays.sort(powers);
    return powers[powers.length / 2];
  }
}
