package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.internal.backend.LinearAlgebra;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Ledger;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Cancellation;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.quant.lanes.Voxels;
import java.util.Arrays;

/** Correlates voxels with a dictionary, in blocks whose products stay in cache. */
final class Matching {
  private static final int BLOCK = 192;
  private static final long PRODUCTS = LinearAlgebra.bytes(BLOCK, BLOCK);

  private final SignalModel model;
  private final Voxels entries;
  private final Voxels curves;
  private final Voxels data;
  private final Voxels maps;

  /** One over each curve's energy, and 0 for a curve of zeros. */
  private final double[] weights;

  private Matching(SignalModel model, Voxels entries, Voxels curves, Voxels data, Voxels maps) {
    this.model = model;
    this.entries = entries;
    this.curves = curves;
    this.data = data;
    this.maps = maps;
    weights = new double[(int) curves.count()];
    for (int echo = 0; echo < curves.channels(); echo++) {
      for (int entry = 0; entry < weights.length; entry++) {
        weights[entry] += square(curves.at(entry, echo));
      }
    }
    for (int entry = 0; entry < weights.length; entry++) {
      weights[entry] = weights[entry] > 0 ? 1 / weights[entry] : 0;
    }
  }

  static ParameterMaps run(
      SignalModel model,
      ComplexArray entries,
      ComplexArray signals,
      ComplexArray images,
      boolean mayBeMagnitudes) {
    try (var _ = Ledger.phase("dictionary matching", SignalDictionary.class);
        Workspace owner = new Workspace()) {
      Voxels data = owner.own(Voxels.of(images));
      Voxels maps =
          owner.own(
              Voxels.allocate(
                  Voxels.grid(images.shape()).with(Axis.COEFFICIENT, model.parameters().size())));
      int workers = Pool.workersFor(data.count() * entries.size(Axis.READ));
      long room = PRODUCTS + LinearAlgebra.bytes(BLOCK, data.channels());
      long scratch = owner.allocate(workers * room);
      Pool.alone(
          () -> {
            boolean magnitudes = mayBeMagnitudes && data.holdsMagnitudes();
            Voxels curves =
                owner.own(Voxels.of(magnitudes ? owner.own(ArrayMath.abs(signals)) : signals));
            Matching matching =
                new Matching(model, owner.own(Voxels.of(entries)), curves, data, maps);
            Pool.run(
                Math.toIntExact(Math.ceilDiv(data.count(), BLOCK)),
                workers,
                (block, worker) -> matching.match((long) block * BLOCK, scratch + worker * room));
          });
      return ParameterMaps.of(model, owner.own(maps.array().to(images.device())));
    }
  }

  private void match(long first, long products) {
    int voxels = (int) Math.min(BLOCK, data.count() - first);
    long samples = products + PRODUCTS;
    long channelStride = data.at(0, 1) - data.at(0, 0);
    for (int v = 0; v < voxels; v++) {
      Raw.copyElements(
          samples + (long) v * View.ELEMENT,
          LinearAlgebra.bytes(voxels, 1),
          data.at(first + v, 0),
          channelStride,
          data.channels());
      for (int p = 0; p < maps.channels(); p++) {
        Raw.setComplex(maps.at(first + v, p), 0, 0);
      }
    }
    double[] best = new double[voxels];
    for (int from = 0; from < weights.length; from += BLOCK) {
      Cancellation.check("the dictionary matching");
      int count = Math.min(BLOCK, weights.length - from);
      LinearAlgebra.ALONE.gemm(
          Form.PLAIN,
          Form.ADJOINT,
          voxels,
          count,
          data.channels(),
          1,
          samples,
          voxels,
          curves.at(from, 0),
          weights.length,
          0,
          products,
          voxels);
      int[] leaders = leaders(products, from, count, best);
      for (int v = 0; v < voxels; v++) {
        if (leaders[v] >= 0) {
          write(
              first + v,
              from + leaders[v],
              products + LinearAlgebra.bytes(voxels, leaders[v]) + (long) v * View.ELEMENT);
        }
      }
    }
  }

  /** For each voxel the column that beats its best score so far, or −1. */
  private int[] leaders(long products, int from, int count, double[] best) {
    int[] leaders = new int[best.length];
    Arrays.fill(leaders, -1);
    for (int column = 0; column < count; column++) {
      double weight = weights[from + column];
      long at = products + LinearAlgebra.bytes(best.length, column);
      for (int v = 0; v < best.length; v++) {
        double score = weight * square(at + (long) v * View.ELEMENT);
        if (score > best[v]) {
          best[v] = score;
          leaders[v] = column;
        }
      }
    }
    return leaders;
  }

  private void write(long voxel, int entry, long product) {
    for (int p = 0; p < maps.channels(); p++) {
      float value = Raw.getFloat(entries.at(entry, p));
      if (model.parameters().get(p).isAmplitude()) {
        double factor = value * weights[entry];
        Raw.setComplex(
            maps.at(voxel, p),
            (float) (factor * Raw.getFloat(product)),
            (float) (factor * Raw.getFloat(product + Float.BYTES)));
      } else {
        Raw.setComplex(maps.at(voxel, p), value, 0);
      }
    }
  }

  private static double square(long address) {
    double real = Raw.getFloat(address);
    double imaginary = Raw.getFloat(address + Float.BYTES);
    return real * real + imaginary * imaginary;
  }
}
