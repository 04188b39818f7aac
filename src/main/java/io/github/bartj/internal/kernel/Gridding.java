package io.github.bartj.internal.kernel;

/** The NUFFT that sorts and weighs a trajectory once and lets channels fill the vector lanes. */
public interface Gridding {
  NufftEngine plan(NufftEngine.Problem problem);
}
