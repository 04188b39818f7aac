package io.github.bartj.io;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.files.InputFile;
import io.github.bartj.internal.files.Numbers;
import io.github.bartj.internal.files.PendingFile;
import io.github.bartj.internal.memory.View;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;

/** NIfTI images, plain or gzipped. Real arrays are written as float32 and others as complex64. */
final class NiftiFormat implements ArrayFormat {
  private static final String GZIP = "\u001f\u008b";
  private static final int BUFFER = 1 << 16;

  private interface Use<T> {
    T apply(NiftiHeader header, InputStream fromStart) throws IOException;
  }

  @Override
  public String name() {
    return "NIfTI";
  }

  @Override
  public List<String> extensions() {
    return List.of(".nii", ".nii.gz");
  }

  @Override
  public boolean recognises(String start) {
    return start.startsWith("n+1\0", 344) || start.startsWith("n+2\0", 4) || start.startsWith(GZIP);
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    NiftiHeader header = use(file, (parsed, _) -> parsed);
    String type = header.numbers().describe();
    return List.of(new ArrayFiles.Entry("", header.shape(), type, header.geometry()));
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    return use(
        file,
        (header, stream) -> {
          stream.skipNBytes(header.offset());
          try (ComplexArray image = ComplexArray.allocate(header.shape());
              ComplexArray one = ComplexArray.ones(Shape.of())) {
            long target = View.of(image).address();
            header
                .numbers()
                .read(file, Channels.newChannel(stream), target, image.shape().elements());
            // Only at its end does a gzip stream compare its checksum.
            stream.transferTo(OutputStream.nullOutputStream());
            if (header.slope() != 1 || header.intercept() != 0) {
              ArrayMath.combine(image, header.slope(), image, header.intercept(), one);
            }
            return image.share();
          }
        });
  }

  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    write(outputs, file, array, ImageHeader.of(null), false);
  }

  @Override
  public void write(
      OutputFiles outputs, Path file, ComplexArray array, ImageHeader header, boolean forViewers)
      throws IOException {
    ComplexArray image =
        array.size(Axis.PHASE2) == 1 ? array.transpose(Axis.PHASE2, Axis.SLICE) : array;
    long[] all = image.shape().sizes();
    long[] sizes =
        LongStream.concat(
                Arrays.stream(all, 0, 3), Arrays.stream(all).skip(3).filter(size -> size > 1))
            .toArray();
    if (sizes.length > NiftiHeader.MAX_AXES || Arrays.stream(sizes).anyMatch(n -> n > 32767)) {
      throw new IOException(
          file + ": NIfTI holds 7 axes of up to 32767 positions, and not " + array.shape());
    }
    Component part = Component.toWrite(array, forViewers);
    Geometry geometry = header.geometry().orElse(null);
    PendingFile output = outputs.open(file);
    OutputStream plain = Channels.newOutputStream(output.channel());
    boolean packs = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    try (OutputStream stream = packs ? new QuickGzip(plain) : plain) {
      stream.write(NiftiHeader.encode(sizes, part == Component.BOTH, geometry).array());
      part.write(Channels.newChannel(stream), image);
    }
  }

  private static <T> T use(Path file, Use<T> use) throws IOException {
    try (InputFile input = new InputFile(file)) {
      boolean packed =
          input.size() > 2 && input.read(0, 2, "its start").getShort() == (short) 0x8b1f;
      InputStream plain = Channels.newInputStream(input.channel());
      try (InputStream stream =
          new BufferedInputStream(packed ? new GZIPInputStream(plain, BUFFER) : plain)) {
        stream.mark(NiftiHeader.BYTES_2);
        NiftiHeader header =
            NiftiHeader.parse(file, ByteBuffer.wrap(stream.readNBytes(NiftiHeader.BYTES_2)));
        stream.reset();
        long needed = header.offset() + header.shape().elements() * header.numbers().bytes();
        if (needed > input.size() * (packed ? Numbers.MOST_COMPRESSION : 1)) {
          throw input.failure(
              "is cut short or damaged: it has "
                  + input.size()
                  + " bytes, but the shape "
                  + header.shape()
                  + " takes "
                  + needed);
        }
        return use.apply(header, stream);
      }
    } catch (ZipException | EOFException e) {
      throw new IOException(file + ": its compressed data is cut short or damaged", e);
    }
  }

  /** Floating-point images hardly shrink further at the slower levels. */
  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream target) throws IOException {
      super(target, BUFFER);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
