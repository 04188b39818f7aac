package io.github.bartj.linop;

import io.github.bartj.array.ArrayMath;
import io.github.bartj.array.Axis;
import io.github.bartj.array.ComplexArray;
import io.github.bartj.array.Shape;
import io.github.bartj.fft.NufftPolicy;
import io.github.bartj.internal.memory.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The SENSE encoding along a trajectory: A = W F S. S multiplies by the coil maps and sums over
 * their sets, F is the {@link Nufft}, and W multiplies by weights. A temporal basis and
 * off-resonance are optional.
 */
public final class NonCartesianSense extends LinearOperator {
  /** How AᴴA is computed. */
  public enum Normal {
    /** Whichever the sizes make faster. */
    AUTO,
    /** As a convolution on a grid of twice the size, whatever the number of samples and echoes. */
    TOEPLITZ,
    /** As the forward transform and then the adjoint. */
    PAIR
  }

  private static final int TRANSFORMS_IN_SETUP = 2;

  private final ComplexArray imageFactors;
  private final ComplexArray sampleFactors;
  private final Trajectory trajectory;
  private final NufftPolicy policy;
  private final Shape channels;
  private final Coupling coupling;
  private final String transformName;
  private final boolean lentTransform;
  private @Nullable Nufft nufft;
  private final @Nullable ToeplitzSpectrum toeplitz;
  private @Nullable CoilConvolution convolution;
  private @Nullable Intermediates kept;
  private int transforms;

  private NonCartesianSense(
      Builder options,
      Factors factors,
      Nufft nufft,
      @Nullable ToeplitzSpectrum toeplitz,
      Workspace parts) {
    super(options.image, factors.kspace(nufft));
    imageFactors = factors.image;
    sampleFactors = factors.samples;
    policy = options.policy;
    coupling = Coupling.of(options.basis);
    this.nufft = nufft;
    channels = nufft.inputShape();
    transformName = nufft.explain();
    lentTransform = options.planned != null;
    trajectory = parts.own(nufft.trajectory.share());
    this.toeplitz = toeplitz;
    own(parts.handOver());
  }

  /** Begins the encoding of images that have the axes of the maps and the trajectory's frames. */
  public static Builder of(ComplexArray maps, Trajectory trajectory) {
    return new Builder(maps, trajectory);
  }

  @Override
  public String explain() {
    return super.explain()
        + " around "
        + transformName
        + "; normal: "
        + (toeplitz == null
            ? "both transforms"
            : "Toeplitz, " + CoilConvolution.describe(imageFactors, toeplitz.grid()));
  }

  @Override
  protected void forward(ComplexArray in, ComplexArray out) {
    try (Intermediates work = intermediates(in)) {
      ArrayMath.multiply(work.coilImages, in, imageFactors);
      work.run(transform(), Direction.FORWARD);
      ArrayMath.multiply(out, work.samples, sampleFactors);
    }
  }

  @Override
  protected void backward(ComplexArray in, ComplexArray out) {
    try (Intermediates work = intermediates(in)) {
      ArrayMath.multiplyConjugate(work.samples, in, sampleFactors);
      work.run(transform(), Direction.ADJOINT);
      ArrayMath.multiplyConjugate(out, work.coilImages, imageFactors);
    }
  }

  @Override
  protected void gram(ComplexArray in, ComplexArray out) {
    if (toeplitz == null) {
      transforms = TRANSFORMS_IN_SETUP;
      super.gram(in, out);
      return;
    }
    if (convolution == null) {
      if (nufft != null && !lentTransform && transforms <= 1) {
        // After one adjoint a solver needs the transform no more, and its plan is often most of the
        // memory.
        nufft.close();
        nufft = null;
      }
      Shape varying = trajectory.samples().broadcast(sampleFactors.shape());
      Shape frames = varying.only(inputShape().axes()).without(Axis.spatial());
      try (ComplexArray spectrum = toeplitz.compute(sampleFactors, frames, coupling, policy)) {
        convolution = own(CoilConvolution.of(inputShape(), imageFactors, spectrum, coupling));
      }
    }
    convolution.apply(in, out);
  }

  private Nufft transform() {
    if (nufft == null) {
      nufft = own(Nufft.of(trajectory, channels, ToeplitzSpectrum.finer(policy)));
    }
    return nufft;
  }

  /** Working arrays last for one call, unless every iteration needs them. */
  private Intermediates intermediates(ComplexArray example) {
    if (kept == null) {
      Intermediates fresh = Intermediates.of(transform(), !lentTransform, example);
      if (++transforms <= TRANSFORMS_IN_SETUP) {
        return fresh;
      }
      kept = own(fresh);
    }
    return kept.lent;
  }

  /** What multiplies before and after the transform, and the axes that the second product sums. */
  private record Factors(ComplexArray image, ComplexArray samples, Axis[] summed) {
    Shape kspace(Nufft nufft) {
      return nufft.outputShape().broadcast(samples.shape()).without(summed);
    }
  }

  /** The options of an encoding. */
  public static final class Builder {
    private final ComplexArray maps;
    private final Trajectory trajectory;
    private Shape image;
    private NufftPolicy policy = NufftPolicy.getDefault();
    private Normal normal = Normal.AUTO;
    private @Nullable ComplexArray weights;
    private @Nullable ComplexArray basis;
    private @Nullable ComplexArray hertz;
    private @Nullable ComplexArray seconds;
    private @Nullable Nufft planned;

    private Builder(ComplexArray maps, Trajectory trajectory) {
      this.maps = maps;
      this.trajectory = trajectory;
      image =
          maps.shape().without(Axis.COIL).broadcast(trajectory.samples().without(Axis.spatial()));
    }

    /**
     * Sets the shape of the images, along whose further axes the maps and trajectory may repeat.
     */
    public Builder image(Shape shape) {
      image = shape;
      return this;
    }

    /** Sets W, which multiplies the samples: the root of a density compensation, for example. */
    public Builder weights(ComplexArray factors) {
      weights = factors;
      return this;
    }

    /**
     * Makes the images coefficients, along {@link Axis#COEFFICIENT}, of a basis that has that axis
     * and {@link Axis#ECHO}. K-space then has the echoes.
     */
    public Builder basis(ComplexArray functions) {
      basis = functions;
      return this;
    }

    /**
     * Adds the phase exp(−2πi f t) by time segmentation, with as many segments as the policy's
     * tolerance needs.
     *
     * @param fieldHertz f in the real parts, broadcast to the image
     * @param sampleSeconds t in the real parts, broadcast to k-space; usually along the readout
     *     only
     */
    public Builder offResonance(ComplexArray fieldHertz, ComplexArray sampleSeconds) {
      hertz = fieldHertz;
      seconds = sampleSeconds;
      return this;
    }

    /** Sets the transform's accuracy. */
    public Builder policy(NufftPolicy accuracy) {
      policy = accuracy;
      return this;
    }

    /** Sets how the normal map is computed. */
    public Builder normal(Normal method) {
      normal = method;
      return this;
    }

    /** Uses a transform of the coil images that the caller keeps open, instead of planning one. */
    Builder around(Nufft transform) {
      planned = transform;
      return policy(transform.policy);
    }

    /** Plans the encoding. */
    public NonCartesianSense build() {
      if (basis != null) {
        image = BasisMatrices.coefficients(image, basis);
      }
      Shape coilImages = CoilMaps.coilImages(maps, image);
      try (Workspace parts = new Workspace()) {
        Factors factors = factors(coilImages, parts);
        Trajectory placed = parts.own(trajectory.to(maps.device()));
        Shape channels = coilImages.broadcast(factors.image.shape().without(Axis.MAPS));
        ToeplitzSpectrum toeplitz = chooseToeplitz(placed, factors, channels);
        // With a convolution the transform runs about once, and the solve amplifies its error.
        NufftPolicy accuracy = toeplitz == null ? policy : ToeplitzSpectrum.finer(policy);
        Nufft nufft = planned != null ? planned : parts.own(Nufft.of(placed, channels, accuracy));
        return new NonCartesianSense(this, factors, nufft, toeplitz, parts);
      }
    }

    private @Nullable ToeplitzSpectrum chooseToeplitz(
        Trajectory placed, Factors factors, Shape channels) {
      boolean possible =
          hertz == null
              && factors.samples.size(Axis.COIL) == 1
              && image.only(Axis.spatial()).elements() > 1;
      if (normal == Normal.TOEPLITZ && !possible) {
        throw new IllegalArgumentException(
            "the Toeplitz form needs weights that all coils share, and no off-resonance");
      }
      if (normal == Normal.PAIR || !possible) {
        return null;
      }
      ToeplitzSpectrum spectrum = new ToeplitzSpectrum(placed, image);
      return normal == Normal.TOEPLITZ
              || NormalCosts.favourToeplitz(
                  placed,
                  channels,
                  spectrum.grid(),
                  basis == null ? Shape.of() : basis.shape(),
                  policy)
          ? spectrum
          : null;
    }

    private Factors factors(Shape coilImages, Workspace parts) {
      Shape kspace = trajectory.samples().broadcast(coilImages.without(Axis.spatial()));
      ComplexArray before = parts.own(maps.share());
      ComplexArray after = parts.own(maps.like(Shape.of()).fill(1, 0));
      int summed = 0;
      if (basis != null) {
        kspace = kspace.broadcast(basis.shape().only(Axis.ECHO));
        after = parts.own(times(after, basis, kspace, "the basis"));
        kspace = kspace.without(Axis.COEFFICIENT);
        summed |= Axis.mask(Axis.COEFFICIENT);
      }
      if (weights != null) {
        after = parts.own(times(after, weights, kspace, "the weights"));
      }
      if (hertz != null && seconds != null) {
        image.require(image.without(TimeSegments.AXIS), "an image with off-resonance");
        hertz.shape().requireBroadcastsTo(image, "the field map", "the image");
        seconds.shape().requireBroadcastsTo(kspace, "the samples' times", "k-space");
        try (TimeSegments segments = TimeSegments.of(hertz, seconds, policy.tolerance())) {
          before = parts.own(ArrayMath.multiply(before, segments.phases()));
          after = parts.own(ArrayMath.multiply(after, segments.interpolators()));
        }
        summed |= Axis.mask(TimeSegments.AXIS);
      }
      return new Factors(before, after, Axis.fromMask(summed));
    }

    private static ComplexArray times(
        ComplexArray product, ComplexArray factor, Shape kspace, String name) {
      factor.shape().requireBroadcastsTo(kspace, name, "k-space");
      ArrayMath.requireFinite(factor, "an element of " + name);
      return ArrayMath.multiply(product, factor);
    }
  }
}
