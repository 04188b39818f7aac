# GNU time reports an executable's peak memory.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - time=1
