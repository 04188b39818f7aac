package io.github.bartj.raw.reader;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.raw.source.Encoding;
import io.github.bartj.raw.source.Part;
import io.github.bartj.raw.source.Region;
import io.github.bartj.raw.source.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * K-space that is an array already, in memory or mapped.
 *
 * @param facts what its axes were taken for, if they were moved
 */
public record ArraySource(ComplexArray kspace, Map<String, String> facts) implements Source {
  public ArraySource(ComplexArray kspace) {
    this(kspace, Map.of());
  }

  /** A view in which some axes have other places. Those that they displace must have size 1. */
  static ComplexArray moved(ComplexArray array, List<Axis> from, List<Axis> to) {
    List<Axis> places = new ArrayList<>(List.of(Axis.values()));
    ComplexArray view = array;
    for (int i = 0; i < from.size(); i++) {
      int now = places.indexOf(from.get(i));
      view = view.transpose(Axis.of(now), to.get(i));
      Collections.swap(places, now, to.get(i).index());
    }
    return view;
  }

  @Override
  public Encoding encoding() {
    return Encoding.plain(shape());
  }

  @Override
  public Shape shape() {
    return kspace.shape();
  }

  @Override
  public ComplexArray read(Part part, Region region) {
    try (ComplexArray box = region.of(kspace).copy()) {
      return box.to(Device.cpu());
    }
  }

  @Override
  public boolean isHollow() {
    return Source.isHollow(kspace);
  }

  /** Takes a name for each axis in turn, or for each that is longer than 1. */
  public ArraySource named(List<Axis> names) {
    List<Axis> longer = List.of(shape().axes());
    if (names.size() >= shape().rank()) {
      return with(List.of(Axis.values()).subList(0, names.size()), names);
    }
    if (names.size() != longer.size()) {
      throw new IllegalArgumentException(
          "the array ("
              + shape()
              + ") has "
              + longer.size()
              + " axes, but "
              + names.size()
              + " are named");
    }
    return with(longer, names);
  }

  /** Moves an axis to {@link Axis#COIL}; the others keep their order. */
  public ArraySource withCoilsFrom(Axis axis) {
    ComplexArray moved = kspace;
    if (kspace.size(Axis.COIL) == 1 || axis.index() > Axis.COIL.index()) {
      moved = kspace.transpose(axis, Axis.COIL);
    } else {
      for (int at = axis.index(); at < Axis.COIL.index(); at++) {
        moved = moved.transpose(Axis.of(at), Axis.of(at + 1));
      }
    }
    String note = "axis " + axis.index() + " of " + shape();
    return axis == Axis.COIL ? this : new ArraySource(moved, Map.of(AXES, note));
  }

  ArraySource with(List<Axis> from, List<Axis> to) {
    return with(from, to, List.of("read", "phase", "partition"));
  }

  /** Takes what the summary calls the axes of space. It keeps to the first arrangement. */
  ArraySource with(List<Axis> from, List<Axis> to, List<String> spatial) {
    if (from.equals(to)) {
      return this;
    }
    StringJoiner names = new StringJoiner(", ", shape() + " as ", "");
    for (Axis axis : shape().axes()) {
      Axis place = from.contains(axis) ? to.get(from.indexOf(axis)) : axis;
      names.add(
          place.index() < spatial.size()
              ? spatial.get(place.index())
              : place.name().toLowerCase(Locale.ROOT));
    }
    return new ArraySource(
        moved(kspace, from, to), facts.isEmpty() ? Map.of(AXES, names.toString()) : facts);
  }
}
