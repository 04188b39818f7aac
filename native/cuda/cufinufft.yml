# cuFINUFFT, which is loaded at run time. It is apart from the toolkit because it is built for CUDA 12.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cufinufft=2.4.1
