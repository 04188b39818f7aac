package io.github.bartj.internal.pulseq;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The labels and rotations that blocks carry. No other extension moves a sample. */
final class Extensions {
  static final Set<String> KNOWN =
      Set.of("LABELSET", "LABELINC", "ROTATIONS", "TRIGGERS", "DELAYS", "RF_SHIMS");

  private static final int LONGEST_CHAIN = 256;

  private final Map<Integer, Row> links = new HashMap<>();
  private final Map<Integer, Table> tables = new HashMap<>();
  private final Map<Integer, Effect> effects = new HashMap<>(Map.of(0, new Effect()));
  private Map<Integer, Row> filling = links;

  private record Table(String name, Map<Integer, Row> rows) {}

  private record Change(Label label, int value) {}

  /** What a chain of extensions does to its block. */
  static final class Effect {
    private final List<Change> settings = new ArrayList<>();
    private final List<Change> increments = new ArrayList<>();
    private double @Nullable [] rotation;

    double @Nullable [] rotation() {
      return rotation;
    }

    /** Returns the labels after the block, in a new array if any has changed. */
    int[] appliedTo(int[] labels) {
      int[] after = settings.isEmpty() && increments.isEmpty() ? labels : labels.clone();
      settings.forEach(change -> after[change.label().ordinal()] = change.value());
      increments.forEach(change -> after[change.label().ordinal()] += change.value());
      return after;
    }
  }

  Extensions(SequenceText text) throws IOException {
    text.read(
        "EXTENSIONS",
        row -> {
          if (row.word(0).equals("extension")) {
            filling = new HashMap<>();
            row.define(2, tables, new Table(row.word(1), filling));
          } else {
            row.define(0, filling, row);
          }
        });
  }

  /** The effect of the chain that a block's column names. */
  Effect of(Row block, int column) throws IOException {
    Effect effect = effects.get(block.whole(column));
    if (effect == null) {
      effect = new Effect();
      Row link = block.named(column, links, "extension");
      add(link, effect);
      for (int length = 1; link.whole(3) != 0; length++) {
        if (length == LONGEST_CHAIN) {
          throw link.damaged("is in a chain of extensions that does not end");
        }
        link = link.named(3, links, "extension");
        add(link, effect);
      }
      effects.put(block.whole(column), effect);
    }
    return effect;
  }

  private void add(Row link, Effect effect) throws IOException {
    Table table = link.named(1, tables, "the kind of extension");
    switch (table.name()) {
      case "LABELSET" -> addChange(link.named(2, table.rows(), "label"), effect.settings);
      case "LABELINC" -> addChange(link.named(2, table.rows(), "label"), effect.increments);
      case "ROTATIONS" -> effect.rotation = quaternion(link.named(2, table.rows(), "rotation"));
      default -> {}
    }
  }

  private static void addChange(Row row, List<Change> changes) throws IOException {
    for (Label label : Label.values()) {
      if (label.name().equals(row.word(2))) {
        changes.add(new Change(label, row.whole(1)));
      }
    }
  }

  private static double[] quaternion(Row row) throws IOException {
    double[] parts = {row.withColumns(5).number(1), row.number(2), row.number(3), row.number(4)};
    double length = Math.sqrt(Arrays.stream(parts).map(part -> part * part).sum());
    if (Math.abs(length - 1) > 0.01) {
      throw row.damaged("has a quaternion that is no rotation");
    }
    return Arrays.stream(parts).map(part -> part / length).toArray();
  }
}
