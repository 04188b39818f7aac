package io.github.bartj.quant;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.quant.lanes.Row;
import io.github.bartj.quant.lanes.Rows;
import io.github.bartj.quant.lanes.Voxels;
import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * A coarse map of the off-resonance without swaps of water and fat. A voxel alone often cannot tell
 * the two apart, but the field is smooth: so this minimises the misfits of coarse cells plus the
 * jumps between neighbours. It does so exactly, on the tree that joins cells by the most signal.
 */
final class SmoothField {
  /** The cost of a jump by the shift of fat, as a share of the weaker cell's energy. */
  private static final double JUMP = 0.5;

  /** The cost of lying that far off resonance, which decides where the echoes cannot. */
  private static final double DISTANCE = 0.005;

  /** What is left of a cell's pull at the next one, so that the field is smooth across gaps too. */
  private static final float REACH = 0.4f;

  private record Edge(int from, int to, float strength) {}

  private final Search search;
  private final double[] frequencies;
  private final double fatShift;
  private final Voxels images;
  private final double scale;
  private final long[] sizes;
  private final Shape cells;
  private final Shape samples;

  private SmoothField(Search search, int parameter, double fatShift, Voxels images) {
    this.search = search;
    this.fatShift = fatShift;
    this.images = images;
    frequencies = search.grid().values(parameter);
    scale =
        Math.sqrt((double) images.count())
            / Math.max(ArrayMath.norm(images.array()), Float.MIN_NORMAL);
    Shape volume = images.array().shape().only(Axis.spatial());
    sizes = Arrays.copyOf(volume.sizes(), 3);
    boolean flat = volume.axes().length < 3;
    cells = Shape.of(Arrays.stream(sizes).map(n -> Math.min(n, flat ? 64 : 32)).toArray());
    samples =
        Shape.of(
            IntStream.range(0, 3)
                .mapToLong(a -> Math.min(Math.ceilDiv(sizes[a], cells.size(a)), flat ? 3 : 2))
                .toArray());
  }

  /** Writes the last parameter of the maps, for each volume on its own. */
  static void estimate(Search search, double fatShift, Voxels images, Voxels maps) {
    int parameter = maps.channels() - 1;
    SmoothField field = new SmoothField(search, parameter, fatShift, images);
    long[] sizes = field.sizes;
    for (long voxel = 0; voxel < images.count(); ) {
      int[] labels = field.solve(voxel);
      for (long z = 0; z < sizes[2]; z++) {
        for (long y = 0; y < sizes[1]; y++) {
          long line =
              (field.cellOf(2, z) * field.cells.size(1) + field.cellOf(1, y)) * field.cells.size(0);
          for (long x = 0; x < sizes[0]; x++) {
            Raw.setComplex(
                maps.at(voxel++, parameter),
                (float) field.frequencies[labels[(int) (line + field.cellOf(0, x))]],
                0);
          }
        }
      }
    }
  }

  private long cellOf(int axis, long position) {
    return (2 * position + 1) * cells.size(axis) / (2 * sizes[axis]);
  }

  /** Returns which frequency each cell gets, in the volume that starts at a voxel. */
  private int[] solve(long origin) {
    int count = (int) cells.elements();
    float[][] costs = new float[count][frequencies.length];
    float[] energies = new float[count];
    images.forTiles(count, rows -> first -> measure(rows, origin, (int) first, costs, energies));
    Edge[] tree = strongestTree(spread(energies));
    double perStep = JUMP * (frequencies[1] - frequencies[0]) / fatShift;
    for (int i = count - 1; i > 0; i--) {
      float[] relaxed = relaxed(costs[tree[i].to], (float) (perStep * tree[i].strength));
      float least = relaxed[cheapest(relaxed, 0, 0)];
      for (int label = 0; label < relaxed.length; label++) {
        costs[tree[i].from][label] += relaxed[label] - least;
      }
    }
    int[] labels = new int[count];
    labels[tree[0].to] = frequencies.length / 2;
    for (Edge edge : tree) {
      labels[edge.to] = cheapest(costs[edge.to], perStep * edge.strength, labels[edge.from]);
    }
    return labels;
  }

  /** Sums the misfit at each frequency over some voxels of each cell of a tile. */
  private void measure(Rows rows, long origin, int first, float[][] costs, float[] energies) {
    int lanes = Math.min(Rows.WIDTH, costs.length - first);
    int group = search.grid().size() / frequencies.length;
    Row[] data =
        IntStream.range(0, images.channels()).mapToObj(_ -> Row.create(true)).toArray(Row[]::new);
    for (long sample = 0; sample < samples.elements(); sample++) {
      for (int lane = 0; lane < lanes; lane++) {
        long voxel = origin + voxelOf(first + lane, sample);
        for (int echo = 0; echo < data.length; echo++) {
          data[echo].real()[lane] = (float) (scale * Raw.getFloat(images.at(voxel, echo)));
          data[echo].imaginary()[lane] =
              (float) (scale * Raw.getFloat(images.at(voxel, echo) + Float.BYTES));
        }
      }
      float[] energy = Rows.filled(0);
      for (Row echo : data) {
        echo.addDot(rows, energy, echo);
      }
      for (int lane = 0; lane < lanes; lane++) {
        energies[first + lane] += energy[lane];
      }
      for (int label = 0; label < frequencies.length; label++) {
        int mark = rows.mark();
        float[] score = search.best(rows, data, label * group, (label + 1) * group, rows.take());
        float[] cost =
            rows.combine(
                1 + DISTANCE * Math.pow(frequencies[label] / fatShift, 2), energy, -1, score);
        for (int lane = 0; lane < lanes; lane++) {
          costs[first + lane][label] += cost[lane];
        }
        rows.release(mark);
      }
    }
  }

  private long voxelOf(int cell, long sample) {
    long[] place = Arrays.copyOf(cells.indices(cell), 3);
    long[] within = Arrays.copyOf(samples.indices(sample), 3);
    long voxel = 0;
    for (int axis = 2; axis >= 0; axis--) {
      double position = place[axis] + (within[axis] + 0.5) / (double) samples.size(axis);
      voxel =
          voxel * sizes[axis]
              + (long) (position * (double) sizes[axis] / (double) cells.size(axis));
    }
    return voxel;
  }

  /** Raises each energy to what reaches it from the other cells. */
  private float[] spread(float[] energies) {
    for (int axis = 0, stride = 1; axis < 3; stride *= (int) cells.size(axis++)) {
      for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < energies.length; i++) {
          int cell = side > 0 ? i : energies.length - 1 - i;
          if (hasNeighbour(cell, axis, stride, side)) {
            int next = cell + side * stride;
            energies[next] = Math.max(energies[next], REACH * energies[cell]);
          }
        }
      }
    }
    return energies;
  }

  private boolean hasNeighbour(int cell, int axis, int stride, int side) {
    long position = cell / stride % cells.size(axis) + side;
    return position >= 0 && position < cells.size(axis);
  }

  /** Prim's method. Each edge comes after the one that reaches its start; the first is the root. */
  private Edge[] strongestTree(float[] energies) {
    Edge[] tree = new Edge[energies.length];
    boolean[] reached = new boolean[energies.length];
    PriorityQueue<Edge> frontier =
        new PriorityQueue<>(Comparator.comparingDouble(edge -> -edge.strength));
    frontier.add(new Edge(0, 0, 0));
    for (int size = 0; size < tree.length; ) {
      Edge edge = frontier.remove();
      if (reached[edge.to]) {
        continue;
      }
      reached[edge.to] = true;
      tree[size++] = edge;
      for (int axis = 0, stride = 1; axis < 3; stride *= (int) cells.size(axis++)) {

        for (int side = -1; side <= 1; side += 2) {
          int next = edge.to + side * stride;
          if (hasNeighbour(edge.to, axis, stride, side) && !reached[next]) {
            frontier.add(new Edge(edge.to, next, Math.min(energies[edge.to], energies[next])));
          }
        }
      }
    }
    return tree;
  }

  /** For each label, the least cost of any label plus that of the way there. */
  private static float[] relaxed(float[] costs, float perStep) {
    float[] least = costs.clone();
    for (int label = 1; label < least.length; label++) {
      least[label] = Math.min(least[label], least[label - 1] + perStep);
    }
    for (int label = least.length - 2; label >= 0; label--) {
      least[label] = Math.min(least[label], least[label + 1] + perStep);
    }
    return least;
  }

  private static int cheapest(float[] costs, double perStep, int from) {
    int best = from;
    for (int label = 0; label < costs.length; label++) {
      if (costs[label] + perStep * Math.abs(label - from)
          < costs[best] + perStep * Math.abs(best - from)) {
        best = label;
      }
    }
    return best;
  }
}
