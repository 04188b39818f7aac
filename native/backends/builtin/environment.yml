# What the bundled fallbacks are made from. Its reference LAPACK cannot share a prefix with OpenBLAS.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libblas=3.11.0=*netlib
  - liblapack=3.11.0=*netlib
  - patchelf=0.17
  # Only for the copy of pocketfft among its headers: conda-forge has no package of that library.
  - gemmi=0.7.5
  - python=3.11
