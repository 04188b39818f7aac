package io.github.bartj.io;

import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.Numbers;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** NumPy's archives: a ZIP file with one {@code .npy} file for each name. */
final class NpzFormat implements ArrayFormat {
  private static final String MEMBER = ".npy";
  private static final int BUFFER = 1 << 16;

  private interface Use<T> {
    T apply(ZipFile archive) throws IOException;
  }

  @Override
  public String name() {
    return "NumPy archive";
  }

  @Override
  public List<String> extensions() {
    return List.of(".npz");
  }

  @Override
  public boolean recognises(String start) {
    return start.startsWith("PK\3\4");
  }

  @Override
  public List<ArrayFiles.Entry> list(Path file) throws IOException {
    return use(
        file,
        archive -> {
          List<ArrayFiles.Entry> entries = new ArrayList<>();
          for (ZipEntry member : members(archive)) {
            try (InputStream stream = new BufferedInputStream(archive.getInputStream(member))) {
              entries.add(locate(file, member, stream).entry(nameOf(member)));
            } catch (NpyFormat.NotNumbers _) {
              // Notes and settings are often saved beside the arrays.
            }
          }
          return entries;
        });
  }

  @Override
  public ComplexArray read(Path file, String name) throws IOException {
    return use(
        file,
        archive -> {
          for (ZipEntry member : members(archive)) {
            if (nameOf(member).equals(name)) {
              return read(file, archive, member);
            }
          }
          throw new IOException(file + ": has no array " + name);
        });
  }

  private static ComplexArray read(Path file, ZipFile archive, ZipEntry member) throws IOException {
    CRC32 checksum = new CRC32();
    try (InputStream stream =
        new BufferedInputStream(
            new CheckedInputStream(archive.getInputStream(member), checksum), BUFFER)) {
      Payload payload = locate(file, member, stream);
      stream.skipNBytes(payload.offset());
      try (ComplexArray array = payload.read(Channels.newChannel(stream))) {
        // ZipFile compares no checksum itself.
        if (stream.read() >= 0 || checksum.getValue() != member.getCrc()) {
          throw new ZipException(nameOf(member) + " fails its checksum");
        }
        return array.share();
      }
    }
  }

  /** Reads a member's header, and leaves the stream at its start. */
  private static Payload locate(Path file, ZipEntry member, InputStream stream) throws IOException {
    stream.mark(NpyFormat.MAX_HEADER_BYTES);
    ByteBuffer start = ByteBuffer.wrap(stream.readNBytes(NpyFormat.MAX_HEADER_BYTES));
    stream.reset();
    Payload payload = NpyFormat.parse(file, start);
    if (member.getSize() / Numbers.MOST_COMPRESSION > Files.size(file)) {
      throw new ZipException(nameOf(member) + " claims " + member.getSize() + " bytes");
    }
    payload.requireLength(member.getSize());
    return payload;
  }

  /** Writes one array named {@code data}, unpacked as {@code np.savez} leaves it. */
  @Override
  public void write(OutputFiles outputs, Path file, ComplexArray array) throws IOException {
    OutputStream plain = Channels.newOutputStream(outputs.open(file).channel());
    try (ZipOutputStream archive = new ZipOutputStream(new BufferedOutputStream(plain, BUFFER))) {
      archive.setLevel(Deflater.NO_COMPRESSION);
      archive.putNextEntry(new ZipEntry("data" + MEMBER));
      archive.write(NpyFormat.header(array.shape()).array());
      Component.BOTH.write(Channels.newChannel(archive), array);
    }
  }

  private static List<? extends ZipEntry> members(ZipFile archive) {
    return Collections.list(archive.entries()).stream()
        .filter(member -> member.getName().endsWith(MEMBER))
        .toList();
  }

  private static String nameOf(ZipEntry member) {
    String name = member.getName();
    return Hdf5.printable(name.substring(0, name.length() - MEMBER.length()));
  }

  private static <T> T use(Path file, Use<T> use) throws IOException {
    var _ = Payload.start(file, 0);
    try (ZipFile archive = new ZipFile(file.toFile())) {
      return use.apply(archive);
    } catch (ZipException | EOFException e) {
      String detail = e.getMessage() == null ? "" : " (" + Hdf5.printable(e.getMessage()) + ")";
      throw new IOException(file + ": the archive is cut short or damaged" + detail, e);
    }
  }
}
