package io.github.bartj.internal.simd;

import static io.github.bartj.internal.memory.Raw.ALL;
import static io.github.bartj.internal.simd.Lanes.ADDRESS;
import static io.github.bartj.internal.simd.Lanes.BYTES;
import static io.github.bartj.internal.simd.Lanes.F;
import static io.github.bartj.internal.simd.Lanes.LE;
import static io.github.bartj.internal.simd.Lanes.PAIR;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import io.github.bartj.internal.kernel.CoilProducts;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;

/** One thread takes one line of one strip through all coils. */
public final class VectorCoilProducts implements CoilProducts {
  @Override
  public Plan plan(long[] imageSizes, int coils, int axis, int band, int period) {
    try (Workspace owner = new Workspace()) {
      return new Lines(imageSizes, coils, axis, band, period, owner);
    }
  }

  /** out = image × the elements that a table names + coil × step. */
  private static void mix(long out, long image, long block, int[] table, long coil, long step) {
    for (int i = 0; i < table.length; i++) {
      long at = (long) i * PAIR;
      long a = (image + at) & ADDRESS;
      long b = (block + table[i]) & ADDRESS;
      long c = (coil + at) & ADDRESS;
      long d = (step + at) & ADDRESS;
      FloatVector ar = fromMemorySegment(F, ALL, a, LE);
      FloatVector ai = fromMemorySegment(F, ALL, a + BYTES, LE);
      FloatVector br = fromMemorySegment(F, ALL, b, LE);
      FloatVector bi = fromMemorySegment(F, ALL, b + BYTES, LE);
      FloatVector cr = fromMemorySegment(F, ALL, c, LE);
      FloatVector ci = fromMemorySegment(F, ALL, c + BYTES, LE);
      FloatVector dr = fromMemorySegment(F, ALL, d, LE);
      FloatVector di = fromMemorySegment(F, ALL, d + BYTES, LE);
      long to = (out + at) & ADDRESS;
      ar.fma(br, cr.mul(dr)).sub(ai.fma(bi, ci.mul(di))).intoMemorySegment(ALL, to, LE);
      ar.fma(bi, ai.mul(br)).add(cr.fma(di, ci.mul(dr))).intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  /** Sets the elements that a table names to conj(factor) × x, or adds that. */
  private static void unmix(long out, int[] table, long factor, long x, boolean add) {
    for (int i = 0; i < table.length; i++) {
      long a = (factor + (long) i * PAIR) & ADDRESS;
      long b = (x + (long) i * PAIR) & ADDRESS;
      long to = (out + table[i]) & ADDRESS;
      FloatVector ar = fromMemorySegment(F, ALL, a, LE);
      FloatVector ai = fromMemorySegment(F, ALL, a + BYTES, LE);
      FloatVector br = fromMemorySegment(F, ALL, b, LE);
      FloatVector bi = fromMemorySegment(F, ALL, b + BYTES, LE);
      FloatVector real = ar.fma(br, ai.mul(bi));
      FloatVector imaginary = ar.mul(bi).sub(ai.mul(br));
      if (add) {
        real = real.add(fromMemorySegment(F, ALL, to, LE));
        imaginary = imaginary.add(fromMemorySegment(F, ALL, to + BYTES, LE));
      }
      real.intoMemorySegment(ALL, to, LE);
      imaginary.intoMemorySegment(ALL, to + BYTES, LE);
    }
  }

  private static final class Lines implements Plan {
    private final Strips strips;
    private final Strips bands;
    private final int coils;
    private final int period;
    private final LaneFft fft;
    private final int[] inOrder;
    private final int[] voxelsIn;
    private final int[] voxelsOut;
    private final int[] frequenciesOut;
    private final long point;
    private final long rooms;
    private final long roomBytes;
    private final int workers;
    private final Pool.Task pack = this::packLine;
    private final Pool.Task forward = this::forwardLine;
    private final Pool.Task adjoint = this::adjointLine;
    private final Workspace workspace;
    private long image;
    private long hybrid;
    private long products;

    Lines(long[] imageSizes, int coils, int axis, int band, int period, Workspace owner) {
      this.coils = coils;
      this.period = period;
      int[] others = IntStream.range(0, 3).filter(a -> a != axis && imageSizes[a] > 1).toArray();
      int across = others.length > 1 ? others[1] : Strips.NO_AXIS;
      strips = new Strips(imageSizes, others[0], axis, across);
      long[] hybridSizes = imageSizes.clone();
      hybridSizes[axis] = band;
      bands = new Strips(hybridSizes, others[0], axis, across);
      fft = LaneFft.of(period, owner);
      int length = strips.length;
      inOrder = LaneMoves.inOrder(length);
      voxelsIn =
          IntStream.range(0, length)
              .map(j -> Math.floorMod(j - length / 2, period) * PAIR)
              .toArray();
      voxelsOut = Arrays.stream(voxelsIn).map(offset -> fft.positions()[offset / PAIR]).toArray();
      frequenciesOut =
          IntStream.range(0, band)
              .map(k -> fft.positions()[Math.floorMod(k - band / 2, period)])
              .toArray();
      point = owner.allocate(strips.lineBytes * (coils + 1) * strips.count * strips.lines);
      workers = Pool.workersFor(strips.elements() * coils);
      roomBytes = 2 * strips.lineBytes + (long) period * PAIR + fft.spareBytes();
      rooms = owner.allocate(workers * roomBytes);
      workspace = owner.handOver();
    }

    @Override
    public void linearise(long newImage, long newCoils) {
      run(pack, newImage, 0, newCoils);
    }

    @Override
    public void forward(long out, long step, long in) {
      run(forward, step, in, out);
    }

    @Override
    public void adjoint(long step, long out, long in) {
      run(adjoint, step, out, in);
    }

    @Override
    public void close() {
      workspace.close();
    }

    private void run(Pool.Task task, long imageAddress, long hybridAddress, long productAddress) {
      image = imageAddress;
      hybrid = hybridAddress;
      products = productAddress;
      Pool.run(strips.count * strips.lines, workers, task);
    }

    /** The image, which also carries the transform's scale, comes after the coils. */
    private long packed(int task, int coil) {
      return point + ((long) task * (coils + 1) + coil) * strips.lineBytes;
    }

    @SuppressWarnings("UnusedVariable") // the signature of a task
    private void packLine(int task, int worker) {
      int strip = task / strips.lines;
      int line = task % strips.lines;
      for (int coil = 0; coil < coils; coil++) {
        strips.packSets(packed(task, coil), ofCoil(products, strips, coil), strip, line);
      }
      long scaled = packed(task, coils);
      strips.packSets(scaled, image, strip, line);
      float scale = (float) (1 / Math.sqrt(period));
      for (long at = scaled; at < scaled + strips.lineBytes; at += BYTES) {
        fromMemorySegment(F, ALL, at & ADDRESS, LE)
            .mul(scale)
            .intoMemorySegment(ALL, at & ADDRESS, LE);
      }
    }

    private void forwardLine(int task, int worker) {
      int strip = task / strips.lines;
      int line = task % strips.lines;
      long step = rooms + worker * roomBytes;
      long work = step + strips.lineBytes;
      long block = work + strips.lineBytes;
      int half = bands.length / 2;
      strips.packSets(step, image, strip, line);
      for (int coil = 0; coil < coils; coil++) {
        bands.packSets(work, ofCoil(hybrid, bands, coil), strip, line);
        // With the frequencies negated, the forward transform is the inverse.
        LaneMoves.gather(block, work + (long) half * PAIR, -PAIR, half + 1);
        LaneMoves.pad(block, half + 1, period - half);
        LaneMoves.gather(
            block + (long) (period - half) * PAIR, work + 2L * half * PAIR, -PAIR, half);
        fft.transform(block, block + (long) period * PAIR);
        mix(work, packed(task, coils), block, voxelsOut, packed(task, coil), step);
        strips.unpackSets(ofCoil(products, strips, coil), work, strip, line);
      }
    }

    private void adjointLine(int task, int worker) {
      int strip = task / strips.lines;
      int line = task % strips.lines;
      long sum = rooms + worker * roomBytes;
      long work = sum + strips.lineBytes;
      long block = work + strips.lineBytes;
      for (int coil = 0; coil < coils; coil++) {
        strips.packSets(work, ofCoil(products, strips, coil), strip, line);
        unmix(sum, inOrder, packed(task, coil), work, coil > 0);
        LaneMoves.pad(block, strips.length - strips.length / 2, period - strips.length / 2);
        unmix(block, voxelsIn, packed(task, coils), work, false);
        fft.transform(block, block + (long) period * PAIR);
        LaneMoves.scatter(work, PAIR, block, frequenciesOut, bands.length);
        bands.unpackSets(ofCoil(hybrid, bands, coil), work, strip, line);
      }
      strips.unpackSets(image, sum, strip, line);
    }

    private static long ofCoil(long array, Strips layout, int coil) {
      return array + coil * layout.elements() * View.ELEMENT;
    }
  }
}
