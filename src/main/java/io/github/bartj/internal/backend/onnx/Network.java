package io.github.bartj.internal.backend.onnx;

import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A network from complex images of one size to the same. It has a session, and threads, from its
 * first use until it is closed. This class loads without ONNX Runtime.
 */
public final class Network implements AutoCloseable {
  /** A tensor must fit one of Java's buffers. */
  private static final long MOST_VOXELS = Integer.MAX_VALUE / View.ELEMENT;

  private final Workspace workspace = new Workspace();
  private final Path file;
  private final long[] sizes;
  private final int voxels;
  private final long channels;
  private @Nullable Session session;

  public Network(Path file, long[] sizes) {
    long count = Arrays.stream(sizes).reduce(1, Math::multiplyExact);
    if (count > MOST_VOXELS) {
      throw new IllegalArgumentException(
          "a network takes fewer than 2^28 voxels at once, not " + describe(sizes));
    }
    this.file = file;
    this.sizes = sizes.clone();
    voxels = (int) count;
    channels = workspace.allocate(count * View.ELEMENT);
  }

  /** Checks the file, and returns the image's two or three sizes; a free one is negative. */
  public static long[] sizesOf(Path file) throws IOException {
    Loader.load();
    try (Session session = new Session(file)) {
      return session.imageSizes();
    }
  }

  public static String describe(long[] sizes) {
    return Arrays.stream(sizes)
        .mapToObj(size -> size < 0 ? "any" : Long.toString(size))
        .collect(Collectors.joining(" x "));
  }

  /** Replaces a held image, whose last axis is the fastest. */
  public void apply(long image) {
    Pool.alone(() -> run(image));
  }

  @Override
  public void close() {
    workspace.close();
  }

  private void run(long image) {
    FloatBuffer in =
        Raw.ALL
            .asSlice(channels, (long) voxels * View.ELEMENT)
            .asByteBuffer()
            .order(ByteOrder.nativeOrder())
            .asFloatBuffer();
    for (int i = 0; i < voxels; i++) {
      long at = image + (long) i * View.ELEMENT;
      in.put(i, Raw.getFloat(at)).put(voxels + i, Raw.getFloat(at + Float.BYTES));
    }
    FloatBuffer out = session().run(in, sizes);
    for (int i = 0; i < voxels; i++) {
      Raw.setComplex(image + (long) i * View.ELEMENT, out.get(i), out.get(voxels + i));
    }
  }

  private Session session() {
    try {
      if (session == null) {
        session = workspace.own(new Session(file));
      }
      return session;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }
}
