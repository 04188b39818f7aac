package io.github.bartj.internal.worker;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The fields of varying length in requests and replies. */
final class Wire {
  private Wire() {}

  static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] readBytes(DataInputStream in) throws IOException {
    return in.readNBytes(in.readInt());
  }

  static void writeSizes(DataOutputStream out, List<long[]> arrays) throws IOException {
    out.writeInt(arrays.size());
    for (long[] sizes : arrays) {
      out.writeByte(sizes.length);
      for (long size : sizes) {
        out.writeLong(size);
      }
    }
  }

  static List<long[]> readSizes(DataInputStream in) throws IOException {
    List<long[]> arrays = new ArrayList<>();
    for (int count = in.readInt(); count > 0; count--) {
      long[] sizes = new long[in.readByte()];
      for (int axis = 0; axis < sizes.length; axis++) {
        sizes[axis] = in.readLong();
      }
      arrays.add(sizes);
    }
    return arrays;
  }
}
