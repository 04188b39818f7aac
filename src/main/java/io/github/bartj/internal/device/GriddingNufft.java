package io.github.bartj.internal.device;

import io.github.bartj.internal.NufftChoice;
import io.github.bartj.internal.backend.LibraryFft.Option;
import io.github.bartj.internal.kernel.NufftEngine;
import io.github.bartj.internal.kernel.Primitives;
import io.github.bartj.internal.memory.Raw;
import io.github.bartj.internal.memory.View;
import io.github.bartj.internal.memory.Workspace;
import java.util.Arrays;
import java.util.Set;

/**
 * The non-uniform transform on a device by BART's gridding kernel, which is six cells wide on a
 * grid of twice the size whatever the policy.
 */
final class GriddingNufft implements NufftEngine {
  /** This bounds the kernel's error on white noise. */
  private static final double TOLERANCE = 5e-5;

  private static final int[] SPACE = {0, 1, 2};
  private static final int CHANNEL = 3;
  private static final int SMALLEST_GRID = 8;

  private final Accelerator device;
  private final Primitives math;
  private final Problem problem;
  private final long[] imageSizes = new long[CHANNEL + 1];
  private final View coordinates;
  private final View grid;
  private final View correction;
  private final DeviceFft toKspace;
  private final DeviceFft toImage;
  private final Workspace parts;

  private GriddingNufft(Accelerator device, Problem problem, Workspace owner) {
    this.device = device;
    this.problem = problem;
    math = device.primitives();
    Arrays.setAll(imageSizes, axis -> axis < CHANNEL ? problem.sizes()[axis] : problem.channels());
    long[] gridSizes = imageSizes.clone();
    for (int axis : SPACE) {
      gridSizes[axis] *= Math.max(1, oversampling(axis));
    }
    long[] all = {SPACE.length, problem.samples(), problem.frames()};
    coordinates = Views.upload(device, owner, all, this::writeCells);
    grid = Views.allocate(device, owner, gridSizes);
    toKspace = owner.own(new DeviceFft(device, grid.sizes(), SPACE, 1, Set.of(Option.CENTRED)));
    Set<Option> back = Set.of(Option.CENTRED, Option.INVERSE);
    toImage = owner.own(new DeviceFft(device, grid.sizes(), SPACE, 1, back));
    correction = Views.allocate(device, owner, Arrays.copyOf(imageSizes, CHANNEL));
    measureCorrection();
    parts = owner.handOver();
  }

  static NufftEngine plan(Accelerator device, Problem problem) {
    try (Workspace owner = new Workspace()) {
      return new GriddingNufft(device, problem, owner);
    }
  }

  @Override
  public String name() {
    return NufftChoice.BART.toString();
  }

  @Override
  public void forward(int frame, long samples, long images) {
    device.fenced(
        () -> {
          View out = device.at(samples, problem.samples(), problem.channels());
          math.fill(grid, 0, 0);
          math.multiply(centre(grid), device.at(images, imageSizes), correction, false);
          toKspace.execute(grid, grid);
          math.fill(out, 0, 0);
          device.grid(grid, out, Views.range(coordinates, 2, frame, 1), false);
        });
  }

  @Override
  public void adjoint(int frame, long images, long samples) {
    device.fenced(
        () -> {
          View in = device.at(samples, problem.samples(), problem.channels());
          spread(in, Views.range(coordinates, 2, frame, 1));
          math.multiply(device.at(images, imageSizes), centre(grid), correction, false);
        });
  }

  @Override
  public double tolerance() {
    return TOLERANCE;
  }

  @Override
  public void close() {
    parts.close();
  }

  private void spread(View samples, View positions) {
    math.fill(grid, 0, 0);
    device.grid(grid, samples, positions, true);
    toImage.execute(grid, grid);
  }

  /** A sample of 1 at the origin must give a flat image, whatever the kernel's scale and shape. */
  private void measureCorrection() {
    try (Workspace owner = new Workspace()) {
      View origin = Views.allocate(device, owner, SPACE.length);
      View one = Views.allocate(device, owner);
      math.fill(origin, 0, 0);
      math.fill(one, (float) Math.sqrt((double) problem.voxels()), 0);
      spread(one, origin);
      View image = Views.range(centre(grid), CHANNEL, 0, 1);
      math.apply(correction, image, Primitives.Function.REAL_PART);
      math.apply(correction, correction, Primitives.Function.RECIPROCAL);
    }
  }

  /** A power of two, which scales coordinates exactly; 0 for an axis that is not there. */
  private int oversampling(int axis) {
    long size = imageSizes[axis];
    return size == 1 ? 0 : 2 * size < SMALLEST_GRID ? 4 : 2;
  }

  private void writeCells(long address) {
    for (long sample = 0; sample < (long) problem.samples() * problem.frames(); sample++) {
      for (int axis : SPACE) {
        long at = address + sample * Problem.SAMPLE_BYTES + (long) axis * View.ELEMENT;
        // On a short axis, BART's kernel for large grids cuts off samples beyond the edge.
        double k = problem.coordinate(sample, axis);
        double inside = k - imageSizes[axis] * Math.floor(k / imageSizes[axis] + 0.5);
        Raw.setComplex(at, (float) (oversampling(axis) * inside), 0);
      }
    }
  }

  private View centre(View whole) {
    View part = whole;
    for (int axis : SPACE) {
      long size = imageSizes[axis];
      part = Views.range(part, axis, whole.size(axis) / 2 - size / 2, size);
    }
    return part;
  }
}
