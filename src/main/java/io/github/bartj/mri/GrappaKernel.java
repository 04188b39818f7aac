package io.github.bartj.mri;

import static io.github.bartj.internal.backend.LinearAlgebra.ALONE;
import static io.github.bartj.internal.backend.LinearAlgebra.THREADED;
import static io.github.bartj.internal.backend.LinearAlgebra.bytes;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.backend.LinearAlgebra.Form;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.internal.parallel.Pool;
import io.github.bartj.mri.Neighbours.Block;
import io.github.bartj.mri.Neighbours.Run;
import java.util.ArrayList;
import java.util.List;

/** The weights that predict a sample of each coil from all coils' samples at some offsets. */
final class GrappaKernel implements AutoCloseable {
  /** The most rows that are gathered at a time, which is also the longest run. */
  static final int BLOCK = 512;

  private static final List<int[]> ITSELF = List.of(new int[3]);

  private final Workspace owner = new Workspace();
  private final List<int[]> offsets;
  private final int coils;
  private final int inputs;
  private final long weights;

  GrappaKernel(List<int[]> offsets, int coils) {
    if ((long) offsets.size() * coils > Grappa.MAX_KERNEL_ELEMENTS || offsets.isEmpty()) {
      throw new IllegalArgumentException(
          "the kernel holds "
              + offsets.size()
              + " measured samples of "
              + coils
              + " coils, but must hold from 1 to "
              + Grappa.MAX_KERNEL_ELEMENTS
              + " in all");
    }
    this.offsets = offsets;
    this.coils = coils;
    inputs = offsets.size() * coils;
    weights = owner.allocate(bytes(inputs, coils));
  }

  /** Fits the weights, by least squares, to a contiguous and fully sampled block. */
  void calibrate(ComplexArray block, double regularisation) {
    Neighbours samples = new Neighbours(block);
    try (Workspace work = new Workspace()) {
      long gram = work.allocate(bytes(inputs, inputs));
      long sources = work.allocate(bytes(BLOCK, inputs));
      long targets = work.allocate(bytes(BLOCK, coils));
      float kept = 0;
      for (Block part : Neighbours.blocks(examples(block.shape()), BLOCK)) {
        int rows = part.rows();
        samples.gather(part, offsets, sources);
        samples.gather(part, ITSELF, targets);
        THREADED.herk(Form.ADJOINT, inputs, rows, 1, sources, rows, kept, gram, inputs);
        THREADED.gemm(
            Form.ADJOINT,
            Form.PLAIN,
            inputs,
            coils,
            rows,
            1,
            sources,
            rows,
            targets,
            rows,
            kept,
            weights,
            inputs);
        kept = 1;
      }
      regularise(gram, regularisation);
      THREADED.cholesky(inputs, gram);
      THREADED.solveLower(Form.PLAIN, inputs, coils, gram, weights);
      THREADED.solveLower(Form.ADJOINT, inputs, coils, gram, weights);
    }
  }

  /** Predicts the samples at these positions of contiguous k-space, of which none is an input. */
  void fill(ComplexArray kspace, List<Run> gaps) {
    Neighbours samples = new Neighbours(kspace);
    List<Block> blocks = Neighbours.blocks(gaps, BLOCK);
    int workers = Pool.workersFor((long) blocks.size() * BLOCK * inputs);
    long room = bytes(BLOCK, inputs + coils);
    try (Workspace work = new Workspace()) {
      long buffers = work.allocate(workers * room);
      Pool.run(
          blocks.size(),
          workers,
          (index, worker) -> {
            Block block = blocks.get(index);
            int rows = block.rows();
            long sources = buffers + worker * room;
            long targets = sources + bytes(BLOCK, inputs);
            samples.gather(block, offsets, sources);
            ALONE.gemm(
                Form.PLAIN,
                Form.PLAIN,
                rows,
                coils,
                inputs,
                1,
                sources,
                rows,
                weights,
                inputs,
                0,
                targets,
                rows);
            samples.scatter(block, targets);
          });
    }
  }

  @Override
  public void close() {
    owner.close();
  }

  /** The positions of a block that have all their neighbours in it. */
  private List<Run> examples(Shape block) {
    int[] from = new int[3];
    int[] to = new int[3];
    long count = 1;
    for (int axis = 0; axis < 3; axis++) {
      to[axis] = (int) block.size(axis);
      for (int[] offset : offsets) {
        from[axis] = Math.max(from[axis], -offset[axis]);
        to[axis] = Math.min(to[axis], (int) block.size(axis) - offset[axis]);
      }
      count *= Math.max(0, to[axis] - from[axis]);
    }
    if (2 * count < inputs) {
      throw new IllegalArgumentException(
          "the fully sampled centre ("
              + block.only(Axis.spatial())
              + ") is too small for GRAPPA: it holds "
              + count
              + " examples for "
              + inputs
              + " weights");
    }
    List<Run> runs = new ArrayList<>();
    for (int z = from[2]; z < to[2]; z++) {
      for (int y = from[1]; y < to[1]; y++) {
        runs.add(new Run(from[0], y, z, to[0] - from[0], 1));
      }
    }
    return runs;
  }

  private void regularise(long gram, double share) {
    long step = bytes(inputs + 1, 1);
    double trace = 0;
    for (int i = 0; i < inputs; i++) {
      trace += Raw.getFloat(gram + i * step);
    }
    for (int i = 0; i < inputs; i++) {
      Raw.setFloat(
          gram + i * step, Raw.getFloat(gram + i * step) + (float) (share * trace / inputs));
    }
  }
}
