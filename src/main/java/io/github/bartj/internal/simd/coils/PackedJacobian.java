package io.github.bartj.internal.simd.coils;

import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;

/**
 * The derivatives of each frame by each parameter, in lane blocks. A <em>piece</em> is one block of
 * the image, and the blocks of all parameters for it follow each other.
 */
final class PackedJacobian {
  /** Bytes of one piece of all parameters. */
  final long pieceBytes;

  private final Strips image;
  private final int frames;
  private final int parameters;
  private final long imageBytes;
  private final long address;

  PackedJacobian(Strips image, int frames, int parameters, Workspace owner) {
    this.image = image;
    this.frames = frames;
    this.parameters = parameters;
    imageBytes = image.elements() * View.ELEMENT;
    pieceBytes = parameters * image.lineBytes;
    address = owner.allocate(pieceBytes * frames * image.count * image.lines);
  }

  /** Copies one piece from an array that holds all frames for each parameter in turn. */
  void take(long jacobian, int frame, int piece) {
    pack(at(frame, piece), jacobian + frame * imageBytes, frames * imageBytes, piece);
  }

  void packMaps(long blocks, long maps, int piece) {
    pack(blocks, maps, imageBytes, piece);
  }

  /** It may spoil the blocks. */
  void unpackMaps(long maps, long blocks, int piece) {
    for (int p = 0; p < parameters; p++) {
      image.unpackSets(
          maps + p * imageBytes,
          blocks + p * image.lineBytes,
          piece % image.count,
          piece / image.count);
    }
  }

  /** block = the frame's change for these changes of the parameters. */
  void apply(long block, long changes, int frame, int piece) {
    for (long at = 0; at < pieceBytes; at += image.lineBytes) {
      LaneProducts.expand(block, at(frame, piece) + at, changes + at, image.length, at > 0);
    }
  }

  /** Adds the adjoint of that. */
  void addAdjoint(long changes, long block, int frame, int piece) {
    for (long at = 0; at < pieceBytes; at += image.lineBytes) {
      LaneProducts.addConjugate(changes + at, at(frame, piece) + at, block, image.length);
    }
  }

  private void pack(long blocks, long array, long step, int piece) {
    for (int p = 0; p < parameters; p++) {
      image.packSets(
          blocks + p * image.lineBytes, array + p * step, piece % image.count, piece / image.count);
    }
  }

  private long at(int frame, int piece) {
    return address + ((long) piece * frames + frame) * pieceBytes;
  }
}
