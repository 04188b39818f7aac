# What BART's Python and MATLAB wrappers run in, for scripts/test-wrappers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - octave=10
  - python=3
  - numpy=2
