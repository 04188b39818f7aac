package io.github.bartj.internal.files;

import io.jhdf.exceptions.HdfFilterException;
import io.jhdf.filter.Filter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** HDF5's checksum filter. The one in jHDF drops the checksum without comparing it. */
final class Fletcher32 implements Filter {
  private static final int MODULUS = 0xffff;

  /** Few enough words that their sums stay within a long. */
  private static final int BLOCK_BYTES = 1 << 16;

  @Override
  public int getId() {
    return 3;
  }

  @Override
  public String getName() {
    return "fletcher32";
  }

  @Override
  public byte[] decode(byte[] chunk, int[] settings) {
    int length = chunk.length - Integer.BYTES;
    if (length < 0 || !matches(chunk, length)) {
      throw new HdfFilterException("a chunk fails its Fletcher-32 checksum");
    }
    return Arrays.copyOf(chunk, length);
  }

  private static boolean matches(byte[] chunk, int length) {
    long sum = 0;
    long sumOfSums = 0;
    for (int start = 0; start < length; start += Math.min(BLOCK_BYTES, length - start)) {
      int end = start + Math.min(BLOCK_BYTES, length - start);
      for (int at = start; at < end; at += 2) {
        sum += (chunk[at] & 0xff) << 8 | (at + 1 < end ? chunk[at + 1] & 0xff : 0);
        sumOfSums += sum;
      }
      sum %= MODULUS;
      sumOfSums %= MODULUS;
    }
    // Releases before HDF5 1.6.3 stored each half with its bytes swapped.
    ByteBuffer stored = ByteBuffer.wrap(chunk);
    return holds(stored.order(ByteOrder.LITTLE_ENDIAN), length, sum, sumOfSums)
        || holds(stored.order(ByteOrder.BIG_ENDIAN), length, sum, sumOfSums);
  }

  private static boolean holds(ByteBuffer stored, int at, long sum, long sumOfSums) {
    return stored.getChar(at) % MODULUS == sum && stored.getChar(at + 2) % MODULUS == sumOfSums;
  }
}
