package io.github.bartj.internal.kernel;

/** The NUFFT that sorts and weighs a trajectory once and lets channels fill the vector lanes. */
public interface Gridding {
  /** The channels that one pass transforms in the time of one, with the widest vectors. */
  int CHANNELS_PER_PASS = 8;

  /** With fewer channels than this, FINUFFT is the faster. */
  int LEAST_CHANNELS = 3;

  NufftEngine plan(NufftEngine.Problem problem);
}
