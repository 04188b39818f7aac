package io.github.bartj.raw.reader;

import io.github.bartj.internal.files.Hdf5;
import io.github.bartj.internal.files.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds where HDF5 keeps values of variable length, as MRD's samples are. jHDF would copy each
 * whole collection to the Java heap, and keep it there.
 */
final class GlobalHeap {
  /** A reference is a count, the address of a collection, and an object's number in that. */
  static final int REFERENCE_BYTES = 16;

  private static final int HEADER_BYTES = 16;
  private static final int SIGNATURE = 0x4c4f4347;
  private static final int REMEMBERED_COLLECTIONS = 64;

  private final InputFile input;
  private final long base;
  private final Map<Long, Collection> collections = new HashMap<>();

  private record Item(long at, long bytes) {}

  /** A collection, searched only as far as has been needed. */
  private static final class Collection {
    final Map<Integer, Item> items = new HashMap<>();
    long next;
    long end;
  }

  GlobalHeap(Hdf5 file) throws IOException {
    this.input = file.input();
    this.base = file.base();
    if (file.addressBytes() != Long.BYTES) {
      throw input.failure("has HDF5 addresses of " + file.addressBytes() + " bytes, not 8");
    }
  }

  /** Returns the position in the file of the value that is referred to, and checks its size. */
  long locate(ByteBuffer record, int offset, long bytes) throws IOException {
    long address = base + record.getLong(offset + 4);
    int number = record.getInt(offset + 12);
    Collection collection = collections.get(address);
    if (collection == null) {
      collection = open(address);
    }
    while (!collection.items.containsKey(number)
        && collection.next + HEADER_BYTES <= collection.end) {
      if (!add(collection, input.read(collection.next, HEADER_BYTES, "an HDF5 heap"))) {
        break;
      }
    }
    Item item = collection.items.get(number);
    if (item == null || item.bytes() != bytes) {
      throw input.failure(
          "is damaged: a readout's header asks for "
              + bytes
              + " bytes, but "
              + (item == null ? 0 : item.bytes())
              + " are stored");
    }
    return item.at();
  }

  private Collection open(long address) throws IOException {
    ByteBuffer start = input.read(address, 2 * HEADER_BYTES, "an HDF5 heap");
    if (start.getInt(0) != SIGNATURE) {
      throw input.failure("is damaged: there is no HDF5 heap at byte " + address);
    }
    input.require(address, start.getLong(8), "an HDF5 heap");
    Collection collection = new Collection();
    collection.next = address + HEADER_BYTES;
    collection.end = address + start.getLong(8);
    add(collection, start.slice(HEADER_BYTES, HEADER_BYTES).order(start.order()));
    if (collections.size() == REMEMBERED_COLLECTIONS) {
      collections.clear();
    }
    collections.put(address, collection);
    return collection;
  }

  /** Returns false at the free space, which is object 0, and at an object that does not fit. */
  private static boolean add(Collection collection, ByteBuffer header) {
    int number = header.getChar(0);
    long bytes = header.getLong(8);
    long at = collection.next + HEADER_BYTES;
    if (number == 0 || bytes < 0 || bytes > collection.end - at) {
      return false;
    }
    collection.items.put(number, new Item(at, bytes));
    collection.next = at + ((bytes + 7) & -8);
    return true;
  }
}
