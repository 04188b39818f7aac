package io.github.bartj.raw.reader;

import static io.github.bartj.raw.reader.Readout.LINE;
import static io.github.bartj.raw.reader.Readout.PARTITION;

import io.github.bartj.raw.source.Obstacle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The centre of k-space, from what a file claims and where the samples of one frame peak. A claim
 * stands unless a plain peak lies elsewhere.
 */
final class Centres {
  /** Where Siemens' converter puts the centre line among MRD's counters; the partition is next. */
  private static final int CONVERTED_CENTRE = Readout.SEGMENT + 6;

  private static final int MOST_PROBED = 8192;
  private static final int FEW = 16;
  private static final int SPARSE = 32;

  private final Probe probe;
  private final Protocol protocol;
  private final List<Readout> all;
  private final List<Readout> slice;
  private final List<Readout> frame;
  private final boolean calibration;
  private final List<String> notes = new ArrayList<>();
  private final List<Obstacle> obstacles = new ArrayList<>();

  /** By counter. */
  private final int[] centre = new int[2];

  /** For the forward and the backward readouts: one of them as claimed, and its true centre. */
  private final List<Echo> echoes = new ArrayList<>();

  private boolean needsEveryLine;

  private record Echo(Readout claimed, int centre) {}

  /** Takes the readouts of k-space, or those of a separate calibration scan. */
  Centres(Probe probe, Protocol protocol, List<Readout> readouts, boolean calibration) {
    this.probe = probe;
    this.protocol = protocol;
    this.all = readouts;
    this.calibration = calibration;
    // The outer slices may be empty.
    List<Integer> slices = protocol.inSpatialOrder(Sorter.values(readouts, Readout.SLICE));
    int middle = slices.get(slices.size() / 2);
    slice = readouts.stream().filter(one -> one.counters()[Readout.SLICE] == middle).toList();
    String first = slice.getFirst().frame();
    frame = slice.stream().filter(one -> one.frame().equals(first)).toList();
    Arrays.setAll(centre, counter -> claims(counter)[0]);
  }

  /** What was found against the claims, for people. */
  List<String> notes() {
    return notes;
  }

  List<Obstacle> obstacles() {
    return obstacles;
  }

  /** Settles the centre of a stack of spokes or spirals, which only its partitions have. */
  void settleStack() throws IOException {
    settle(PARTITION, LINE);
  }

  /** Settles all three axes. An order that the file does not state must be borne out. */
  void settleGrid(boolean orderIsAssumed) throws IOException {
    needsEveryLine = orderIsAssumed;
    Profile lines = settle(LINE, PARTITION);
    int claimed = centre[PARTITION];
    settle(PARTITION, LINE);
    if (centre[PARTITION] != claimed) {
      lines = settle(LINE, PARTITION);
    }
    boolean peaked = settleEcho(false);
    settleEcho(true);
    if (orderIsAssumed) {
      List<Readout> ordered =
          frame.stream().sorted(Comparator.comparingInt(one -> one.counters()[LINE])).toList();
      if (!LineOrder.isPlain(probe, ordered, lines)) {
        obstacles.addFirst(protocol.unknownOrder());
      }
    } else if (peaked && lines.size() >= FEW && lines.range() < 4) {
      obstacles.add(
          Obstacle.of(
              "the header says Cartesian, but every readout passes through the centre of k-space,"
                  + " as spokes and spirals do; give the trajectory, or a method if it is Cartesian",
              Obstacle.TRAJECTORY,
              Obstacle.METHOD));
    }
  }

  /** The readouts with the settled centre in place of the claimed one. */
  List<Readout> centred(List<Readout> readouts) {
    return readouts.stream()
        .map(one -> one.withCentre(sample(one), centre[LINE], centre[PARTITION]))
        .toList();
  }

  private int sample(Readout readout) {
    for (Echo echo : echoes) {
      if (isLike(readout, echo.claimed())) {
        return echo.centre();
      }
    }
    return readout.centre()[0];
  }

  private static boolean isLike(Readout one, Readout other) {
    return one.reversed() == other.reversed()
        && one.samples() == other.samples()
        && one.centreSample() == other.centreSample();
  }

  /** The centres that the file gives for a counter, the likeliest first, or else the middle. */
  private int[] claims(int counter) {
    List<Integer> values = Sorter.values(all, counter);
    int first = values.getFirst();
    int last = values.getLast();
    Readout any = all.getFirst();
    int index = CONVERTED_CENTRE + counter;
    boolean constant = index < any.counters().length && Sorter.values(all, index).size() == 1;
    int converted = constant ? any.counters()[index] : 0;
    int stated = any.centre()[counter + 1];
    int span = last - first + 1;
    int encoded = (int) protocol.encoded[counter + 1];
    // Counters that mostly fill the encoded size are taken as indices.
    boolean indices = !calibration && last < encoded && 2 * span > encoded;
    int margin = calibration ? span / 4 : 0;
    int[] known =
        (protocol.fromSiemens ? IntStream.of(converted, stated) : IntStream.of(stated, converted))
            .filter(claim -> claim > first + margin && claim <= last - margin)
            .toArray();
    return known.length > 0 ? known : new int[] {indices ? encoded / 2 : first + span / 2};
  }

  /** Returns the energy along a counter, near the centre of the other one. */
  private Profile settle(int counter, int other) throws IOException {
    List<Integer> values = Sorter.values(all, counter);
    int first = values.getFirst();
    if (values.size() == 1) {
      return new Profile(new double[1]);
    }
    int last = values.getLast();
    List<Readout> lines = near(frame, other);
    // A few lines show that a claim is right, which most are.
    int step = needsEveryLine ? 1 : 1 + (last - first) / SPARSE;
    List<Readout> few =
        lines.stream()
            .filter(
                one ->
                    one.counters()[counter] % step == 0
                        || Math.abs(one.counters()[counter] - centre[counter]) <= 2)
            .toList();
    Profile profile = probe.between(few, counter, first, last);
    if (step > 1
        && !(profile.hasPlainPeak() && Math.abs(first + profile.peak() - centre[counter]) <= 1)) {
      profile = probe.between(lines, counter, first, last);
    }
    long encoded = calibration ? 0 : protocol.encoded[counter + 1];
    String name = Readout.COUNTER_NAMES.get(counter);
    centre[counter] = choose(name, profile, first, encoded, claims(counter));
    return profile;
  }

  /** Returns whether the readouts of one direction have a plain peak. */
  private boolean settleEcho(boolean reversed) throws IOException {
    List<Readout> lines = slice.stream().filter(one -> one.reversed() == reversed).toList();
    if (lines.isEmpty()) {
      return false;
    }
    List<Readout> central = near(near(lines, PARTITION), LINE);
    Readout any = central.getFirst();
    Profile profile =
        probe.along(central.stream().filter(one -> isLike(one, any)).limit(FEW).toList());
    int claimed = any.centreSample();
    // Files differ in the end from which they count a backward readout's centre.
    int[] claims = reversed ? new int[] {claimed, any.samples() - claimed} : new int[] {claimed};
    long encoded = protocol.ramps != null ? any.samples() : protocol.encoded[0];
    echoes.add(new Echo(any, choose("sample", profile, 0, encoded, claims)));
    return profile.hasPlainPeak();
  }

  /** The readouts at the two values of a counter that are nearest the centre, one at each place. */
  private List<Readout> near(List<Readout> readouts, int counter) {
    List<Integer> nearest =
        Sorter.values(readouts, counter).stream()
            .sorted(Comparator.comparingInt(value -> Math.abs(value - centre[counter])))
            .limit(2)
            .toList();
    Set<String> places = new HashSet<>();
    return readouts.stream()
        .filter(one -> nearest.contains((int) one.counters()[counter]))
        .filter(one -> places.add(new String(one.counters(), 0, Readout.AVERAGE)))
        .limit(MOST_PROBED)
        .toList();
  }

  /** Takes a profile that starts at the given position, and the encoded size or 0. */
  private int choose(String name, Profile profile, int first, long encoded, int[] claims) {
    int peak = first + profile.peak();
    int span = profile.size();
    if (!profile.hasPlainPeak() || Math.abs(claims[0] - peak) <= 1) {
      return claims[0];
    }
    int nearest = claims[0];
    for (int claim : claims) {
      nearest = Math.abs(claim - peak) < Math.abs(nearest - peak) ? claim : nearest;
    }
    // A phase across the object moves the peak a little.
    int miss = Math.abs(nearest - peak);
    if (miss <= Math.max(2, span / 16)) {
      return nearest;
    }
    boolean fillsGrid = encoded > 0 && 16L * span > 15 * encoded;
    if (span >= FEW && (profile.margin() < 2 || (fillsGrid && 3 * miss > span))) {
      obstacles.add(
          Obstacle.of(
              "the samples peak at %s %d of %d to %d, which cannot be the centre of k-space;"
                      .formatted(name, peak, first, first + span - 1)
                  + " give the trajectory, or a method to take the header's word",
              Obstacle.TRAJECTORY,
              Obstacle.METHOD));
      return nearest;
    }
    if (fillsGrid) {
      return nearest;
    }
    int ifFirstAreLeftOut = (int) (first + span - Math.ceilDiv(encoded, 2));
    boolean near = Math.abs(ifFirstAreLeftOut - peak) <= 1;
    int found = near && profile.share(ifFirstAreLeftOut - first) > 0.25 ? ifFirstAreLeftOut : peak;
    String note = "%s %d, where the samples peak, and not %d".formatted(name, found, claims[0]);
    if (!notes.contains(note)) {
      notes.add(note);
    }
    return found;
  }
}
