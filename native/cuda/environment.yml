# The CUDA toolkit that scripts/build-cuda installs. 13.0 is the first release that accepts GCC 15.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13.0
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cudart-static
  - libcufft-dev
  - libcublas-dev
