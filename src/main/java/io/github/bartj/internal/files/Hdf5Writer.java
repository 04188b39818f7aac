package io.github.bartj.internal.files;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The few structures of HDF5 that MRD needs and jHDF cannot write, in their oldest versions. */
public final class Hdf5Writer {
  public static final Datatype U16 = whole(2);
  public static final Datatype U32 = whole(4);
  public static final Datatype U64 = whole(8);
  public static final Datatype I32 = new Datatype(4, pack(0x10, 1, 8, 3, 4, 4, 0, 2, 32, 2));
  public static final Datatype FLOAT =
      new Datatype(
          4, pack(0x11, 1, 0x1f20, 3, 4, 4, 0, 2, 32, 2, 23, 1, 8, 1, 0, 1, 23, 1, 127, 4));
  public static final Datatype FLOATS =
      new Datatype(16, join(pack(0x19, 1, 0, 3, 16, 4), FLOAT.message));
  public static final Datatype TEXT =
      new Datatype(16, join(pack(0x19, 1, 1, 3, 16, 4), whole(1).message));

  private static final int SUPERBLOCK_BYTES = 96;
  private static final int LEAST_HEAP_BYTES = 4096;
  private static final int MOST_HEAP_OBJECTS = 1024;
  private static final long UNDEFINED = -1;

  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final List<byte[]> heap = new ArrayList<>();
  private final long bulkBytes;

  /** A datatype's size, and the message that describes it. */
  public record Datatype(int bytes, byte[] message) {
    public Datatype times(int count) {
      byte[] start = pack(0x2a, 1, 0, 3, (long) bytes * count, 4, 1, 4, count, 4, 0, 4);
      return new Datatype(bytes * count, join(start, message));
    }
  }

  /** Writes the elements of the {@link #bulk} dataset. */
  public interface Bulk {
    void writeTo(WritableByteChannel channel) throws IOException;
  }

  /** Leaves room for one dataset whose elements are streamed. All else is held on the heap. */
  public Hdf5Writer(long bulkBytes) {
    this.bulkBytes = bulkBytes;
  }

  /** Takes members' names with spaces between them, then their type, and so on. Leaves no gaps. */
  public static Datatype compound(Object... groups) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    int offset = 0;
    int count = 0;
    for (int i = 0; i < groups.length; i += 2) {
      Datatype type = (Datatype) groups[i + 1];
      for (String member : groups[i].toString().split(" ", -1)) {
        byte[] name = padded((member + "\0").getBytes(US_ASCII));
        all.writeBytes(join(name, pack(offset, 4), type.message));
        offset += type.bytes;
        count++;
      }
    }
    return new Datatype(offset, join(pack(0x26, 1, count, 3, offset, 4), all.toByteArray()));
  }

  /** Takes each number and then the count of its bytes. */
  public static byte[] pack(long... fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = 0; i < fields.length; i += 2) {
      for (int at = 0; at < fields[i + 1]; at++) {
        bytes.write(at < Long.BYTES ? (int) (fields[i] >> (8 * at)) : 0);
      }
    }
    return bytes.toByteArray();
  }

  public static byte[] join(byte[]... parts) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (byte[] part : parts) {
      bytes.writeBytes(part);
    }
    return bytes.toByteArray();
  }

  public static byte[] bytesOf(float... values) {
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values.length).order(LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(values);
    return bytes.array();
  }

  /** Stores a value of variable length, and returns the reference to it. */
  public byte[] store(byte[] value, int elements) {
    if (elements == 0) {
      return new byte[16];
    }
    if (heap.size() == MOST_HEAP_OBJECTS) {
      closeHeap();
    }
    heap.add(join(pack(heap.size() + 1, 2, 0, 6, value.length, 8), padded(value)));
    return pack(elements, 4, end(), 8, heap.size(), 4);
  }

  /** Returns the address of a new list of elements. */
  public long dataset(Datatype type, byte[] elements) {
    closeHeap();
    return dataset(type, append(elements), elements.length, elements.length / type.bytes);
  }

  /** Returns the address of the streamed dataset. Its last size runs fastest. */
  public long bulk(Datatype type, long... sizes) {
    return dataset(type, SUPERBLOCK_BYTES, bulkBytes, sizes);
  }

  private long dataset(Datatype type, long data, long bytes, long... sizes) {
    byte[] space = pack(1, 1, sizes.length, 1, 0, 6);
    for (long size : sizes) {
      space = join(space, pack(size, 8));
    }
    return object(
        message(0x1, space),
        message(0x3, type.message),
        message(0x8, pack(3, 1, 1, 1, data, 8, bytes, 8)));
  }

  /** Returns the address of a new group of the objects at these addresses. */
  public long group(Map<String, Long> members) {
    List<byte[]> messages = new ArrayList<>();
    messages.add(message(0x2, pack(0, 2, UNDEFINED, 8, UNDEFINED, 8)));
    messages.add(message(0xa, pack(0, 2)));
    members.forEach(
        (name, address) -> {
          byte[] start = pack(1, 1, 0, 1, name.length(), 1);
          messages.add(message(0x6, join(start, name.getBytes(US_ASCII), pack(address, 8))));
        });
    return object(messages.toArray(new byte[0][]));
  }

  public void write(WritableByteChannel channel, long root, Bulk bulk) throws IOException {
    byte[] superblock =
        join(
            pack(0x0a1a0a0d46444889L, 8, 0, 5, 8, 1, 8, 1, 0, 1, 4, 2, 16, 2, 0, 4),
            pack(0, 8, UNDEFINED, 8, end(), 8, UNDEFINED, 8, 0, 8, root, 8, 0, 24));
    OutputStream stream = Channels.newOutputStream(channel);
    stream.write(superblock);
    bulk.writeTo(channel);
    stream.write(new byte[(int) (-bulkBytes & 7)]);
    file.writeTo(stream);
  }

  private long end() {
    return SUPERBLOCK_BYTES + bulkBytes + (-bulkBytes & 7) + file.size();
  }

  /** The collection ends with object 0, which is its free space. */
  private void closeHeap() {
    if (heap.isEmpty()) {
      return;
    }
    byte[] objects = join(heap.toArray(new byte[0][]));
    int free = Math.max(16, LEAST_HEAP_BYTES - 16 - objects.length);
    byte[] start = join("GCOL".getBytes(US_ASCII), pack(1, 4, 16 + objects.length + free, 8));
    append(join(start, objects, pack(0, 8, free, free - 8)));
    heap.clear();
  }

  private long object(byte[]... messages) {
    closeHeap();
    byte[] all = join(messages);
    return append(join(pack(1, 2, messages.length, 2, 1, 4, all.length, 8), all));
  }

  private long append(byte[] bytes) {
    long address = end();
    file.writeBytes(padded(bytes));
    return address;
  }

  private static byte[] message(int type, byte[] body) {
    return join(pack(type, 2, padded(body).length, 2, 0, 4), padded(body));
  }

  private static byte[] padded(byte[] bytes) {
    return join(bytes, new byte[-bytes.length & 7]);
  }

  private static Datatype whole(int bytes) {
    return new Datatype(bytes, pack(0x10, 1, 0, 3, bytes, 4, 0, 2, 8L * bytes, 2));
  }
}
