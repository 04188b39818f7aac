package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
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
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A file that is a run of readouts, as twix and MRD are, sorted into the parts of a scan. */
final class ReadoutSource implements Source {
  private final Path file;
  private final FileTime modified;
  private final Protocol protocol;
  private final List<Readout> readouts;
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
    List<Readout> image = mainReadouts();
    boolean noiseOnly = image.getFirst().kind() == Kind.NOISE;
    int coils = image.getFirst().coils();
    List<Readout> calibration =
        image.getFirst().kind() == Kind.CALIBRATION ? List.of() : ofKind(coils, Kind.CALIBRATION);
    image = noiseOnly ? image : withLineCounter(image);
    sorter = new Sorter(file, image, protocol);
    separate =
        !calibration.isEmpty() && (protocol.separateCalibration || !fillsGaps(image, calibration));
    List<Readout> kspace = new ArrayList<>(image);
    kspace.addAll(separate ? List.of() : calibration);
    Layout main =
        noiseOnly
            ? sorter.inTurn(image)
            : cartesian
                ? sorter.onGrid(kspace, protocol.encoded, true)
                : sorter.listed(kspace, false);
    layouts.put(Part.KSPACE, main);
    sortOtherParts(main, calibration, coils);

    Encoding planned = protocol.encoding(main.shape(), sorter.slices());
    boolean stored = !protocol.cartesian && image.stream().allMatch(one -> one.dimensions() > 0);
    trajectory = stored ? new StoredTrajectory(file, main, protocol, planned.matrix()) : null;
    if (trajectory != null) {
      facts.put("trajectory", "stored in " + trajectory.unit());
    }
    encoding = planned;
    if (noiseOnly) {
      obstacles.add(Obstacle.of("the measurement holds only noise"));
    } else if (!protocol.cartesian && !stored) {
      obstacles.add(
          Obstacle.of(
              "the scan is not Cartesian and its file has no trajectory; give one",
              Obstacle.TRAJECTORY));
    } else if (protocol.obstacle != null) {
      obstacles.add(Obstacle.of(protocol.obstacle));
    }
    countReadouts(image.size(), calibration.size());
  }

  /** The most frequent value of a property. */
  static int usual(List<Readout> readouts, ToIntFunction<Readout> property) {
    Map<Integer, Long> samples = new TreeMap<>();
    readouts.forEach(
        one -> samples.merge(property.applyAsInt(one), (long) one.samples(), Long::sum));
    return samples.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
  }

  @Override
  public Encoding encoding() {
    return encoding;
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
    Set<Kind> kinds = Set.of(Kind.IMAGE, Kind.IMAGE_AND_CALIBRATION, Kind.CALIBRATION);
    Readout usual = mainReadouts().getFirst();
    List<Readout> lines =
        readouts.stream()
            .filter(
                one ->
                    kinds.contains(one.kind())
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

  private InputFile open() throws IOException {
    if (!Files.getLastModifiedTime(file).equals(modified)) {
      throw new IOException(file + ": has changed since it was opened");
    }
    return new InputFile(file);
  }

  private Layout layout(Part part) {
    return Objects.requireNonNull(layouts.get(part));
  }

  /** Whether a part has BART's non-Cartesian axes, which are its layout's moved on by one. */
  private boolean isListed(Part part) {
    return !cartesian && (part == Part.KSPACE || part == Part.IMAGE || part == Part.CALIBRATION);
  }

  private Region inLayout(Part part, Region region) {
    Shape space = layout(part).shape().only(Axis.spatial());
    return isListed(part)
        ? new Region(region.start(), region.size().without(Axis.spatial()).broadcast(space))
        : region;
  }

  /** The image lines, or what a measurement without any has instead. Stray stubs are left out. */
  private List<Readout> mainReadouts() throws IOException {
    for (Set<Kind> kinds :
        List.of(
            Set.of(Kind.IMAGE, Kind.IMAGE_AND_CALIBRATION),
            Set.of(Kind.CALIBRATION),
            Set.of(Kind.NOISE))) {
      List<Readout> found = readouts.stream().filter(one -> kinds.contains(one.kind())).toList();
      if (!found.isEmpty()) {
        int coils = usual(found, Readout::coils);
        List<Readout> alike = found.stream().filter(one -> one.coils() == coils).toList();
        int samples = usual(alike, Readout::samples);
        return alike.stream()
            .filter(
                one ->
                    kinds.contains(Kind.NOISE)
                        ? one.samples() == samples
                        : 4 * one.samples() > samples)
            .toList();
      }
    }
    throw new IOException(file + ": the measurement has no image, calibration or noise readouts");
  }

  private List<Readout> ofKind(int coils, Kind kind) {
    return readouts.stream().filter(one -> one.kind() == kind && one.coils() == coils).toList();
  }

  /**
   * Sequences that never set the line counter count their readouts in another, or not at all. That
   * counter, or else the order in the file, then takes its place.
   */
  private List<Readout> withLineCounter(List<Readout> image) {
    if (image.size() == 1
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
    facts.put("lines", most == 1 ? "in the order of the file" : "from the " + name + " counter");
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
    image.forEach(one -> taken.add(new String(one.counters(), 0, Readout.SEGMENT)));
    int samples = image.getFirst().samples();
    return calibration.stream()
        .allMatch(
            one ->
                one.samples() == samples
                    && !taken.contains(new String(one.counters(), 0, Readout.SEGMENT)));
  }

  private void sortOtherParts(Layout main, List<Readout> calibration, int coils)
      throws IOException {
    boolean merged = !separate && !calibration.isEmpty();
    layouts.put(Part.IMAGE, merged ? main.only(one -> one.kind() != Kind.CALIBRATION) : main);
    Layout own =
        !separate
            ? main.only(
                one -> one.kind() == Kind.CALIBRATION || one.kind() == Kind.IMAGE_AND_CALIBRATION)
            : cartesian
                ? sorter.onGrid(calibration, main.shape().sizes(), false)
                : sorter.listed(calibration, false);
    if (own.count() > 0) {
      layouts.put(Part.CALIBRATION, own);
    }
    for (Map.Entry<Part, Kind> pair :
        Map.of(
                Part.PHASE_CORRECTION, Kind.PHASE_CORRECTION,
                Part.CALIBRATION_PHASE_CORRECTION, Kind.CALIBRATION_PHASE_CORRECTION)
            .entrySet()) {
      List<Readout> lines = ofKind(coils, pair.getValue());
      if (!lines.isEmpty()) {
        layouts.put(pair.getKey(), sorter.listed(lines, true));
      }
    }
    List<Readout> noise = ofKind(coils, Kind.NOISE);
    if (!noise.isEmpty()) {
      int samples = usual(noise, Readout::samples);
      layouts.put(
          Part.NOISE,
          sorter.inTurn(noise.stream().filter(one -> one.samples() == samples).toList()));
    }
  }

  private void countReadouts(int image, int calibration) {
    StringBuilder text = new StringBuilder(image + " image");
    int rest = readouts.size() - image - calibration;
    text.append(calibration > 0 ? ", " + calibration + " calibration only" : "");
    for (Part part :
        List.of(Part.PHASE_CORRECTION, Part.CALIBRATION_PHASE_CORRECTION, Part.NOISE)) {
      if (layouts.containsKey(part)) {
        text.append(", ")
            .append(layout(part).count())
            .append(' ')
            .append(part.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        rest -= layout(part).count();
      }
    }
    facts.put("readouts", text + (rest > 0 ? ", " + rest + " unused" : ""));
  }
}
