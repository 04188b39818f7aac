package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.ElementType;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Path;
import java.util.List;

/** RawArray files of complex64, through which BART's Python wrapper passes its arrays. */
final class RaFormat implements PlainFormat {
  private static final long MAGIC = 0x7961727261776172L;
  private static final long COMPLEX = 4;
  private static final int FIELDS = 6;
  private static final int MAX_AXES = 100;

  @Override
  public String name() {
    return "RawArray";
  }

  @Override
  public boolean recognises(String start) {
    return start.startsWith("rawarray");
  }

  @Override
  public List<String> extensions() {
    return List.of(".ra");
  }

  @Override
  public Payload locate(Path file) throws IOException {
    LongBuffer header = Payload.start(file, (FIELDS + MAX_AXES) * Long.BYTES).asLongBuffer();
    if (header.remaining() < FIELDS || header.get() != MAGIC) {
      throw new IOException(file + ": not a RawArray file");
    }
    ElementType type = ElementType.COMPLEX64;
    long flags = header.get();
    if (flags != 0 || header.get() != COMPLEX || header.get() != type.bytes()) {
      throw new IOException(file + ": only uncompressed little-endian complex64 is supported");
    }
    long axes = header.position(FIELDS - 1).get();
    if (axes < 0 || axes > header.remaining()) {
      throw new IOException(file + ": the header does not hold the " + axes + " sizes it declares");
    }
    long[] sizes = new long[(int) axes];
    header.get(sizes);
    long offset = (FIELDS + axes) * Long.BYTES;
    return new Payload(file, offset, Payload.shapeOf(file, sizes), type, LITTLE_ENDIAN, false);
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    long[] sizes = array.shape().sizes();
    long[] fields = {
      MAGIC, 0, COMPLEX, ElementType.COMPLEX64.bytes(), array.nbytes(), sizes.length
    };
    ByteBuffer header = ByteBuffer.allocate((FIELDS + sizes.length) * Long.BYTES);
    header.order(LITTLE_ENDIAN).asLongBuffer().put(fields).put(sizes);
    PendingFile output = outputs.open(file);
    output.write(header);
    Component.BOTH.write(output.channel(), array);
  }
}
