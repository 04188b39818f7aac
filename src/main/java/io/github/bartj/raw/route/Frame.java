package io.github.bartj.raw.route;

import io.github.bartj.raw.source.Region;
import java.io.IOException;
import java.util.Optional;

/** The k-space of one image of a slice: one echo, repetition or heart phase. */
sealed interface Frame extends AutoCloseable permits GridFrame, TrajectoryFrame {
  /** Reads the frames of a scan, in the way that its sampling calls for. */
  interface Reader {
    /** Returns nothing for a frame without samples. */
    Optional<? extends Frame> read(Slice slice, Region position) throws IOException;
  }

  /** What kind of k-space it is, for a message. */
  String describe();

  @Override
  void close();
}
