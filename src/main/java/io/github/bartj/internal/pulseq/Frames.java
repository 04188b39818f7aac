package io.github.bartj.internal.pulseq;

import io.github.bartj.internal.pulseq.Entry.Role;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Sorts readouts into echoes and repetitions. A path that one excitation takes again is an echo,
 * and one that another takes again is a repetition. Labels come first, where there are any.
 */
final class Frames {
  /** What must agree for two readouts to be of the same line of the same image. */
  private record Place(long path, boolean calibration, int slice, List<Integer> labels) {
    static Place of(Entry one) {
      List<Integer> labels =
          List.of(Label.ECO, Label.REP, Label.AVG, Label.SET, Label.PHS).stream()
              .map(one.acquisition::label)
              .toList();
      return new Place(one.path, one.role == Role.CALIBRATION, one.slice, labels);
    }
  }

  /**
   * @param turns for each readout, how many like it came before, but less than the count
   * @param count how often the usual readout is taken; the odd further one is only an average
   */
  private record Repeats(int[] turns, int count) {
    static Repeats of(List<Entry> entries, Function<Entry, Object> key) {
      Map<Object, Integer> seen = new HashMap<>();
      int[] turns = new int[entries.size()];
      Arrays.setAll(turns, i -> seen.merge(key.apply(entries.get(i)), 1, Integer::sum) - 1);
      int count = seen.values().stream().sorted().skip((seen.size() - 1) / 2).findFirst().orElse(1);
      return new Repeats(Arrays.stream(turns).map(turn -> turn % count).toArray(), count);
    }
  }

  private Frames() {}

  /** Takes all entries, which have their paths and slices, and of which some are imaging. */
  static void assign(List<Entry> all, boolean cartesian) {
    if (cartesian) {
      all.stream()
          .filter(one -> one.role == Role.IMAGE)
          .collect(Collectors.groupingBy(one -> one.acquisition.shot.number()))
          .values()
          .forEach(Frames::markNavigators);
    }
    List<Entry> imaging = all.stream().filter(Entry::isImaging).toList();
    Repeats echoes =
        Repeats.of(imaging, one -> List.of(Place.of(one), one.acquisition.shot.number()));
    for (int i = 0; i < imaging.size(); i++) {
      imaging.get(i).echo = echoes.turns()[i];
    }
    Repeats runs = Repeats.of(imaging, one -> List.of(Place.of(one), one.echo, one.opposite));
    int labelled =
        imaging.stream().mapToInt(one -> one.acquisition.label(Label.REP)).max().orElse(0);
    Map<Integer, Integer> repetitionOfShot = new HashMap<>();
    for (int i = 0; i < imaging.size(); i++) {
      Entry one = imaging.get(i);
      one.echo += one.acquisition.label(Label.ECO) * echoes.count();
      one.repetition = one.acquisition.label(Label.REP) + runs.turns()[i] * (labelled + 1);
      repetitionOfShot.putIfAbsent(one.acquisition.shot.number(), one.repetition);
    }
    for (Entry one : all) {
      if (one.role == Role.NAVIGATOR) {
        one.repetition = repetitionOfShot.getOrDefault(one.acquisition.shot.number(), 0);
      }
    }
  }

  /** An echo train that starts by reading one line more often than the next has navigators. */
  private static void markNavigators(List<Entry> train) {
    int first = sameLine(train, 0);
    int second = sameLine(train, first);
    if (second == 0 || first <= second) {
      return;
    }
    // A train that goes on from there in its usual steps, never to return, needs the last of them.
    long path = train.getFirst().path;
    long next = train.get(first).path;
    boolean goesOn =
        first + second < train.size()
            && train.get(first + second).path - next == next - path
            && train.stream().skip(first).noneMatch(one -> one.path == path);
    train.subList(0, goesOn ? first - second : first).forEach(one -> one.role = Role.NAVIGATOR);
  }

  private static int sameLine(List<Entry> train, int from) {
    return (int)
        train.stream().skip(from).takeWhile(one -> one.path == train.get(from).path).count();
  }
}
