package io.github.bartj.raw;

import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Device;
import io.github.bartj.array.Shape;
import io.github.bartj.internal.memory.Workspace;
import io.github.bartj.io.Geometry;
import io.github.bartj.io.ImageHeader;
import io.github.bartj.linop.Trajectory;
import io.github.bartj.prior.Prior;
import io.github.bartj.prior.Priors;
import io.github.bartj.raw.reader.ArraySource;
import io.github.bartj.raw.route.Choices;
import io.github.bartj.raw.route.Journal;
import io.github.bartj.raw.route.Reconstruction;
import io.github.bartj.raw.route.Stage;
import io.github.bartj.raw.source.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * From raw data to an image in the data's units, with every {@linkplain Step step} chosen from the
 * data unless it is set here.
 *
 * {@snippet :
 * try (Recon.Result result = Recon.of(Scan.open(Path.of("meas.dat"))).run()) {
 *   result.write(Path.of("image.nii"));
 *   System.out.print(result.summary());
 * }
 * }
 *
 * <p>Slices and frames are read and reconstructed one at a time. Arrays that are passed in stay the
 * caller's and are not changed. Interrupting the thread ends a run with {@link
 * CancellationException}.
 */
public final class Recon {
  /** The steps, in the order in which they run. */
  public enum Step {
    /** Says what became of each readout of a scanner's file. */
    READOUTS,
    /** Finds the axes of an array that does not have BART's. */
    COIL_AXIS,
    /** {@link RampSampling}, for echo-planar scans. It is skipped with {@link #GHOSTS}. */
    REGRID,
    /** {@link GhostCorrection}, from phase-correction lines or else from the image. */
    GHOSTS,
    /** Moves spokes by the gradients' delays, if their samples agree better then. */
    DELAYS,
    /** Takes the mean along {@link Axis#AVERAGE}. */
    AVERAGE,
    /** {@link io.github.bartj.mri.Whitening}, if there is a noise scan. */
    WHITEN,
    /** {@link Oversampling}, if the readout covers more than the image. */
    OVERSAMPLING,
    /** {@link io.github.bartj.mri.CoilCompression}, before a solver gets more than 12 coils. */
    COMPRESS,
    /** {@link io.github.bartj.mri.Espirit}. */
    CALIBRATE,
    /** The {@link Method}. */
    SOLVE,
    /** Puts a solved image through the encoding, and compares it with the samples. */
    CHECK,
    /** {@link PartialFourier}, if one side of k-space is cut short. */
    PARTIAL_FOURIER,
    /** Keeps the image matrix. */
    CROP,
    /** {@link io.github.bartj.mri.Ringing}, only after {@link Recon#filterRinging}. */
    RINGING,
    /** {@link io.github.bartj.mri.Shading}, only after {@link Recon#correctShading}. */
    SHADING,
    /** Puts the scan's patient and study into the header, only after {@link Recon#copyPatient}. */
    PATIENT;

    /** Returns the name as summaries and the command line spell it. */
    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** How k-space becomes an image. */
  public enum Method {
    /**
     * Direct for full Cartesian sampling, unless a solver's option is set. One non-Cartesian coil
     * gets the inverse NUFFT, which is more exact than gridding.
     */
    AUTO,
    /** The inverse FFT or gridding, and the root sum of squares, which has no phase. */
    DIRECT,
    /** Coil maps and {@link io.github.bartj.mri.Pics}, by default with an l1-wavelet prior. */
    SENSE,
    /** {@link io.github.bartj.mri.Grappa}, and then as {@link #DIRECT}. */
    GRAPPA
  }

  /**
   * An image, which closing frees, and how it was made.
   *
   * @param image the matrix, then k-space's axes other than coils and averages
   * @param header what a file is to say of it
   * @param steps what each step that ran did, in order
   */
  public record Result(ComplexArray image, ImageHeader header, Map<Step, String> steps)
      implements AutoCloseable {
    /** Returns where the image lies, if the scan tells. */
    public Optional<Geometry> geometry() {
      return header.geometry();
    }

    /** Returns a line for each step that ran. */
    public String summary() {
      StringBuilder text = new StringBuilder();
      steps.forEach((step, what) -> text.append(String.format("%-16s %s\n", step.label(), what)));
      return text.toString();
    }

    /** Writes the image. NIfTI, DICOM and MRD get magnitudes, as their viewers expect. */
    public void write(Path file) throws IOException {
      header.writeImage(file, image);
    }

    @Override
    public void close() {
      image.close();
    }
  }

  private final Scan scan;
  private final Choices choices = new Choices();
  private final Arrangement arrangement = new Arrangement();
  private final Finishing finishing = new Finishing();
  private Device home = Device.cpu();

  private Recon(Scan scan) {
    this.scan = scan;
  }

  /** Begins with k-space on BART's axes, with zeros where it was not sampled. It may be mapped. */
  public static Recon of(ComplexArray kspace) {
    Recon recon = of(new Scan(new ArraySource(kspace)));
    recon.home = kspace.device();
    return recon.home.isHost() ? recon : recon.device(recon.home);
  }

  /** Begins with a scanner's file, or with a part {@linkplain Scan#select selected} from one. */
  public static Recon of(Scan scan) {
    return new Recon(scan);
  }

  /** Says where the samples lie. An array's axes are matched to the trajectory's by their sizes. */
  public Recon trajectory(Trajectory positions) {
    arrangement.trajectory = positions;
    return this;
  }

  /**
   * Takes a trajectory as it was stored: 2 or 3 coordinates along any axis, or complex numbers kx +
   * i ky. It is in cycles per field of view, unless a {@link #matrix} is set and it ends at ±0.5,
   * ±1 or ±π.
   */
  public Recon trajectory(ComplexArray coordinates) {
    arrangement.trajectory = null;
    arrangement.coordinates = coordinates;
    arrangement.unit = null;
    return this;
  }

  /** As {@link #trajectory(ComplexArray)}, in a known unit. */
  public Recon trajectory(ComplexArray coordinates, Trajectory.Unit unit) {
    trajectory(coordinates);
    arrangement.unit = unit;
    return this;
  }

  /** Replaces the computed density compensation. The weights have any scale, and are not roots. */
  public Recon densityWeights(ComplexArray weights) {
    arrangement.weights = weights;
    return this;
  }

  /** Sets the image's size. A Cartesian image is cropped to it, or interpolated up to it. */
  public Recon matrix(Shape size) {
    size.require(size.only(Axis.spatial()), "the matrix");
    choices.matrix = size;
    return this;
  }

  /** Says which axis of an array holds the coils. */
  public Recon coilAxis(Axis axis) {
    requireArray();
    arrangement.coilAxis = axis;
    return this;
  }

  /**
   * Says what each axis of an array holds, as in {@code axes(SLICE, COIL, READ, PHASE1)}.
   * Non-Cartesian samples are {@link Axis#READ}, and their readouts {@link Axis#PHASE1}.
   */
  public Recon axes(Axis... inTurn) {
    requireArray();
    if (new HashSet<>(List.of(inTurn)).size() < inTurn.length) {
      throw new IllegalArgumentException("the axes " + List.of(inTurn) + " name one twice");
    }
    arrangement.axes = List.of(inTurn);
    return this;
  }

  /** Whitens with these samples of noise, which have their coils on axis 3. */
  public Recon noise(ComplexArray samples) {
    choices.noise = samples;
    return this;
  }

  /** Compresses to at most this many coils. */
  public Recon virtualCoils(int count) {
    choices.virtualCoils = (int) positive(count, "the number of coils");
    return this;
  }

  /**
   * Uses these maps, of one or more sets, for the coils as measured and the image before it is
   * cropped.
   */
  public Recon maps(ComplexArray coilMaps) {
    choices.maps = coilMaps;
    return this;
  }

  /** Chooses the route. */
  public Recon method(Method route) {
    choices.method = route.name().toLowerCase(Locale.ROOT);
    return this;
  }

  /** Sets the weight of the default l1-wavelet prior, which is else 0.005. */
  public Recon waveletWeight(double lambda) {
    var _ = Priors.wavelet(lambda); // Refuses a wrong weight now.
    choices.weight = lambda;
    return this;
  }

  /** Sets the solver's prior. It sees one frame at a time, and of a 3D scan one plane. */
  public Recon prior(Prior term) {
    choices.prior = term;
    return this;
  }

  /** Sets the solver's number of iterations. */
  public Recon iterations(int count) {
    choices.iterations = (int) positive(count, "the number of iterations");
    return this;
  }

  /** Smooths away the ringing at edges, at a cost in sharpness. */
  public Recon filterRinging(boolean on) {
    finishing.set(Step.RINGING, on);
    return this;
  }

  /** Evens out the coils' brightness. The values are then no longer in the data's units. */
  public Recon correctShading(boolean on) {
    finishing.set(Step.SHADING, on);
    return this;
  }

  /** Names the scan's patient and study in the result's header, which is else anonymous. */
  public Recon copyPatient(boolean on) {
    finishing.set(Step.PATIENT, on);
    return this;
  }

  /** Leaves steps out. Those that an image cannot do without are refused. */
  public Recon skip(Step... steps) {
    for (Step step : steps) {
      switch (step) {
        case READOUTS, REGRID, AVERAGE, CALIBRATE, SOLVE ->
            throw new IllegalArgumentException("the step " + step.label() + " cannot be skipped");
        case RINGING, SHADING, PATIENT -> finishing.set(step, false);
        default -> choices.skipped.add(Stage.valueOf(step.name()));
      }
    }
    return this;
  }

  /**
   * Holds at most this many positions along a 3D scan's readout in memory, where by default it
   * holds as many as the memory limit allows, and reads the scan again for each such block. The
   * image is the same, bit for bit.
   */
  public Recon blockSize(long positions) {
    choices.block = positive(positions, "the block size");
    return this;
  }

  /**
   * Sets where the solver runs; the other steps run on the host. By default that is k-space's
   * device, or else {@link Device#getDefault}.
   */
  public Recon device(Device place) {
    choices.device = place;
    return this;
  }

  /** Tells the listener, on the calling thread, the fraction of the work that is done. */
  public Recon onProgress(DoubleConsumer listener) {
    choices.listener = listener;
    return this;
  }

  /**
   * Reconstructs the image.
   *
   * @throws UncheckedIOException if the scan's file cannot be read
   */
  public Result run() {
    return run(ComplexArray::allocate);
  }

  /** As {@link #run()}, into the array that the function supplies for the image's shape. */
  public Result run(Function<Shape, ComplexArray> output) {
    Journal journal = new Journal(choices.listener);
    try (Workspace owner = new Workspace()) {
      Source source = arrangement.apply(scan.source(), choices, owner);
      Steps.noteFacts(source, journal);
      Scan arranged = scan.source() instanceof ArraySource ? new Scan(source) : scan.over(source);
      Reconstruction.Image made =
          Reconstruction.run(
              arranged.source(), arranged.region(), scan.geometry(), choices, journal, output);
      try (ComplexArray image = made.values()) {
        Map<Step, String> steps = Steps.of(journal);
        finishing.apply(image, source, choices.trajectory, steps);
        ImageHeader header = finishing.header(scan, made.geometry(), steps);
        return new Result(image.to(home), header, Collections.unmodifiableMap(steps));
      }
    } catch (IOException | UncheckedIOException e) {
      // An interrupt closes the file's channel; report it as what it is.
      journal.all().reach(0);
      throw e instanceof IOException io
          ? new UncheckedIOException(io.getMessage(), io)
          : (UncheckedIOException) e;
    }
  }

  private void requireArray() {
    if (!(scan.source() instanceof ArraySource)) {
      throw new IllegalArgumentException("a scanner's file says itself what its axes are");
    }
  }

  private static long positive(long value, String name) {
    if (value < 1) {
      throw new IllegalArgumentException(name + " must be at least 1, but is " + value);
    }
    return value;
  }
}
