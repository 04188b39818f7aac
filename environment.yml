# The toolchain and the libraries that scripts/lib/setup.sh installs into the cache folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openjdk=25.0
  - maven=3.9
  - gcc_linux-64=15
  - gxx_linux-64=15
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1.13
  - make=4
  - shellcheck=0.11
  - mkl=2026.1
  - libopenblas=0.3.*=openmp_*
  - fftw=3.3.*=nompi_*
  - finufft=2.3.1
  - libpng=1.6
  - zlib=1.3
