package io.github.bartj.raw.route;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.raw.route.Journal.Span;
import java.io.IOException;

/**
 * One way from k-space to an image. Each slice gets an instance, which may keep what the slice's
 * frames share; {@link Routes} lists them.
 *
 * @param <F> the kind of frame that it takes
 */
interface Route<F extends Frame> {
  Class<F> frames();

  /** The method under which a user asks for it, or {@link Choices#AUTO} if there is none. */
  String method();

  /** Whether it takes the frame when the user names no method. */
  boolean suits(F frame);

  /** Writes the frame's image, and notes in the journal how it was made. */
  void reconstruct(F frame, ComplexArray image, Span span) throws IOException;
}
