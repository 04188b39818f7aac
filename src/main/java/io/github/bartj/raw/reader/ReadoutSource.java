package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.raw.reader.Readout.Kind;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Obstacle;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file that is a run of readouts, as twix and MRD are, sorted into the parts of a scan. */
sealed class ReadoutSource implements Source permits PulseqSource {
  private static final String LINES = "lines";

  final Path file;
  final Protocol protocol;
  final List<Readout> readouts;

  private final FileTime modified;
  private final boolean cartesian;
  private final Map<Part, Layout> layouts = new EnumMap<>(Part.class);
  private final Map<String, String> facts;
  private final List<Obstacle> obstacles = new ArrayList<>();
  private final Sorter sorter;
  private final Encoding encoding;
  private final boolean separate;
  private final @Nullable StoredTrajectory trajectory;

  ReadoutSource(Path file, Protocol protocol, List<Readout> readouts) throws IOException {
    this(file, protocol, readouts, protocol.cartesian);
  }

  private ReadoutSource(Path file, Protocol protocol, List<Readout> all, boolean cartesian)
      throws IOException {
    this.file = file;
    this.modified = Files.getLastModifiedTime(file);
    this.protocol = protocol;
    this.readouts = all;
    this.cartesian = cartesian;
    this.facts = new LinkedHashMap<>(protocol.facts);
    Census census = new Census(file, all);
    boolean noiseOnly = census.main().getFirst().kind() == Kind.NOISE;
    List<Readout> image = noiseOnly ? census.main() : withLineCounter(census.main());
    List<Readout> calibration = census.calibration();
    sorter = new Sorter(file, image, protocol);
    separate =
        !calibration.isEmpty() && (protocol.separateCalibration || !fillsGaps(image, calibration));
    List<Readout> kspace = new ArrayList<>(image);
    kspace.addAll(separate ? List.of() : calibration);
    boolean stored = !protocol.cartesian && image.stream().allMatch(one -> one.dimensions() > 0);
    obstacles.addAll(protocol.obstacles);
    if (noiseOnly) {
      obstacles.add(Obstacle.of("the measurement holds only noise"));
      layouts.put(Part.KSPACE, sorter.inTurn(image));
    } else {
      Multiband.infer(census, protocol).ifPresent(obstacles::add);
      try (InputFile input = open()) {
        sortLines(new Probe(input), kspace, census);
      }
    }
    sortOtherParts(census);
    facts.put(READOUTS, census.toString());
    Layout main = layout(Part.KSPACE);
    encoding = protocol.encoding(main.shape(), sorter.slices());
    trajectory = stored ? new StoredTrajectory(file, main, protocol, encoding.matrix()) : null;
    if (trajectory != null) {
      facts.put("trajectory", "stored in " + trajectory.unit());
      trajectory.obstacle().ifPresent(obstacles::add);
    } else if (!protocol.cartesian && !protocol.sequenced) {
      obstacles.add(
          Obstacle.of(
              "the scan is not Cartesian and its file has no trajectory; give one",
              Obstacle.TRAJECTORY));
    }
  }

  @Override
  public Encoding encoding() {
    return encoding;
  }

  @Override
  public Optional<Geometry> geometryOf(int slice) {
    List<Integer> alone = List.of(sorter.slices().get(slice));
    return Optional.ofNullable(protocol.encoding(layout(Part.KSPACE).shape(), alone).geometry());
  }

  @Override
  public Shape shape() {
    return shape(Part.KSPACE).orElseThrow();
  }

  @Override
  public Optional<Shape> shape(Part part) {
    return Optional.ofNullable(layouts.get(part))
        .map(Layout::shape)
        .map(
            own ->
                isListed(part)
                    ? own.without(Axis.READ)
                        .with(Axis.PHASE1, own.size(0))
                        .with(Axis.PHASE2, own.size(1))
                    : own);
  }

  @Override
  public ComplexArray read(Part part, Region region) throws IOException {
    try (InputFile input = open();
        ComplexArray lines = layout(part).read(input, inLayout(part, region))) {
      return lines.reshape(region.size()).share();
    }
  }

  @Override
  public Optional<ComplexArray> directions(Part part, Region region) {
    return isListed(part) ? Optional.empty() : layout(part).directions(region);
  }

  @Override
  public Optional<ComplexArray> coordinates(Region region) throws IOException {
    if (trajectory == null) {
      return Optional.empty();
    }
    try (InputFile input = open()) {
      return Optional.of(trajectory.read(input, inLayout(Part.KSPACE, region)));
    }
  }

  @Override
  public boolean hasSeparateCalibration() {
    return separate;
  }

  @Override
  public List<Obstacle> obstacles() {
    return obstacles;
  }

  @Override
  public Source asReadouts() throws IOException {
    return cartesian ? new ReadoutSource(file, protocol, readouts, false) : this;
  }

  @Override
  public ComplexArray readAsCounted() throws IOException {
    Set<Kind> kinds = Set.of(Kind.IMAGE, Kind.CALIBRATION);
    Readout usual = new Census(file, readouts).main().getFirst();
    List<Readout> lines =
        readouts.stream()
            .filter(
                one ->
                    kinds.contains(one.use())
                        && one.coils() == usual.coils()
                        && one.samples() == usual.samples())
            .toList();
    Layout counted = lines.isEmpty() ? null : sorter.asCounted(lines);
    if (counted == null || counted.hasCollisions()) {
      return Source.super.readAsCounted();
    }
    try (InputFile input = open()) {
      return counted.read(input, Region.whole(counted.shape()));
    }
  }

  @Override
  public Map<String, String> facts() {
    return facts;
  }

  @Override
  public ImageHeader header() {
    List<Readout> image = readouts.stream().filter(one -> one.use() == Kind.IMAGE).toList();
    int echo = Readout.AXES.indexOf(Axis.ECHO);
    return protocol.examination.header(Sorter.values(image, echo), protocol.field[2]);
  }

  private InputFile open() throws IOException {
    if (!Files.getLastModifiedTime(file).equals(modified)) {
      throw new IOException(file + ": has changed since it was opened");
    }
    return new InputFile(file);
  }

  final Layout layout(Part part) {
    return Objects.requireNonNull(layouts.get(part));
  }

  /** Whether a part has BART's non-Cartesian axes, which are its layout's moved on by one. */
  private boolean isListed(Part part) {
    return !cartesian && (part == Part.KSPACE || part == Part.IMAGE || part == Part.CALIBRATION);
  }

  final Region inLayout(Part part, Region region) {
    Shape space = layout(part).shape().only(Axis.spatial());
    return isListed(part)
        ? new Region(region.start(), region.size().without(Axis.spatial()).broadcast(space))
        : region;
  }

  /**
   * Sequences that never set the line counter count their readouts in another, or not at all. That
   * counter, or else the order in the file, then takes its place.
   */
  private List<Readout> withLineCounter(List<Readout> image) {
    if (image.size() == 1
        || protocol.sequenced
        || Sorter.values(image, Readout.LINE).size() > 1
        || Sorter.values(image, Readout.PARTITION).size() > 1
        || image.stream().anyMatch(one -> !protocol.cartesian && one.dimensions() > 0)) {
      return image;
    }
    int busiest = Readout.LINE;
    int most = 1;
    for (int counter = Readout.AVERAGE; counter < image.getFirst().counters().length; counter++) {
      int count = Sorter.values(image, counter).size();
      busiest = count > most ? counter : busiest;
      most = Math.max(most, count);
    }
    if (most == 1 && image.size() > Character.MAX_VALUE) {
      return image;
    }
    String name = busiest <= Readout.SEGMENT ? Readout.COUNTER_NAMES.get(busiest) : "user's";
    facts.put(LINES, most == 1 ? "in the order of the file" : "from the " + name + " counter");
    List<Readout> recounted = new ArrayList<>();
    for (Readout readout : image) {
      char[] counters = readout.counters().clone();
      char line = most == 1 ? (char) recounted.size() : counters[busiest];
      counters[busiest] = 0;
      counters[Readout.LINE] = line;
      recounted.add(readout.withCounters(counters));
    }
    return recounted;
  }

  /** Whether calibration lines are like the image lines and lie where those are missing. */
  private static boolean fillsGaps(List<Readout> image, List<Readout> calibration) {
    Set<String> taken = new HashSet<>();
    image.forEach(one -> taken.add(one.place()));
    int samples = image.getFirst().samples();
    return calibration.stream()
        .allMatch(one -> one.samples() == samples && !taken.contains(one.place()));
  }

  /** Sorts what has a place in k-space, about the centre that the samples bear out. */
  private void sortLines(Probe probe, List<Readout> kspace, Census census) throws IOException {
    Centres centres = new Centres(probe, protocol, kspace, false);
    if (cartesian) {
      centres.settleGrid(facts.containsKey(LINES) || (protocol.pulseq && countsInTurn(kspace)));
    } else {
      centres.settleStack();
    }
    obstacles.addAll(centres.obstacles());
    if (!centres.notes().isEmpty()) {
      facts.put(CENTRE, String.join("; ", centres.notes()));
    }
    List<Readout> centred = centres.centred(kspace);
    Layout main =
        cartesian ? sorter.onGrid(centred, protocol.encoded, true) : sorter.listed(centred, false);
    layouts.put(Part.KSPACE, main);
    if (separate && cartesian) {
      centres = new Centres(probe, protocol, census.calibration(), true);
      centres.settleGrid(false);
      layouts.put(
          Part.CALIBRATION,
          sorter.onGrid(centres.centred(census.calibration()), main.shape().sizes(), false));
    } else if (separate) {
      layouts.put(Part.CALIBRATION, sorter.listed(census.calibration(), false));
    }
  }

  private static boolean countsInTurn(List<Readout> lines) {
    return lines.size() > 1
        && lines.stream().noneMatch(Readout::reversed)
        && IntStream.range(0, lines.size())
            .allMatch(i -> lines.get(i).counters()[Readout.LINE] == (char) i);
  }

  private void sortOtherParts(Census census) throws IOException {
    Layout main = layout(Part.KSPACE);
    boolean merged = !separate && !census.calibration().isEmpty();
    layouts.put(Part.IMAGE, merged ? main.only(one -> one.kind() != Kind.CALIBRATION) : main);
    Layout embedded =
        main.only(
            one -> one.kind() == Kind.CALIBRATION || one.kind() == Kind.IMAGE_AND_CALIBRATION);
    if (embedded.count() > 0) {
      layouts.putIfAbsent(Part.CALIBRATION, embedded);
    }
    for (Kind kind :
        List.of(Kind.PHASE_CORRECTION, Kind.CALIBRATION_PHASE_CORRECTION, Kind.NOISE)) {
      List<Readout> lines = census.of(kind);
      if (!lines.isEmpty()) {
        layouts.put(
            Part.valueOf(kind.name()),
            kind == Kind.NOISE ? sorter.inTurn(lines) : sorter.listed(lines, true));
      }
    }
  }
}
