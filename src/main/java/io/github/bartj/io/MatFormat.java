package io.github.bartj.io;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.PendingFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MATLAB's files of versions 5 to 7. Those of 7.3 are HDF5. */
final class MatFormat implements ArrayFormat {
  private static final int TEXT_BYTES = 116;
  private static final int SINGLE_CLASS = 7;
  private static final byte[] VARIABLE = "data".getBytes(US_ASCII);

  @Override
  public String name() {
    return "MATLAB";
  }

  @Override
  public List<String> extensions() {
    return List.of(".mat");
  }

  @Override
  public boolean recognises(String start) {
    boolean marked = start.startsWith("\0\1IM", 124) || start.startsWith("\1\0MI", 124);
    return marked && !Hdf5.recognises(start);
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    List<ArrayFiles.Entry> entries = new ArrayList<>();
    MatReader.walk(file, entries, null);
    return entries;
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    ComplexArray array = MatReader.walk(file, new ArrayList<>(), name);
    if (array == null) {
      throw new IOException(file + ": has no variable " + name);
    }
    return array;
  }

  /** Writes one complex single array named {@code data}. */
  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    Shape shape = array.shape();
    int rank = Math.max(2, shape.rank());
    long partBytes = shape.elements() * Float.BYTES;
    long bytes = 16 + 8 + MatReader.padded(4L * rank) + 8 + 2 * (8 + MatReader.padded(partBytes));
    if (bytes > Integer.MAX_VALUE) {
      throw new IOException(
          file + ": " + shape + " is more than the 2 GiB of a MATLAB variable; write .cfl or .npy");
    }
    ByteBuffer header = ByteBuffer.allocate(512).order(LITTLE_ENDIAN);
    String text = "MATLAB 5.0 MAT-file, written by bartj";
    header.put((text + " ".repeat(TEXT_BYTES - text.length())).getBytes(US_ASCII)).putLong(0);
    header.put("\0\1IM".getBytes(US_ASCII)).putInt(MatReader.MATRIX).putInt((int) bytes);
    header.putInt(MatReader.UINT32).putInt(8).putInt(MatReader.COMPLEX | SINGLE_CLASS).putInt(0);
    header.putInt(MatReader.INT32).putInt(4 * rank);
    for (int axis = 0; axis < rank + rank % 2; axis++) {
      header.putInt(axis < rank ? (int) shape.size(axis) : 0);
    }
    header.putShort((short) MatReader.INT8).putShort((short) VARIABLE.length).put(VARIABLE);
    PendingFile output = outputs.open(file);
    output.write(header.flip());
    for (Component part : List.of(Component.REAL, Component.IMAGINARY)) {
      output.write(header.clear().putInt(MatReader.SINGLE).putInt((int) partBytes).flip());
      part.write(output.channel(), array);
      output.write(ByteBuffer.allocate((int) (MatReader.padded(partBytes) - partBytes)));
    }
  }
}
