# What the bart executables link against. It is apart from environment.yml so that they run on
# GNU OpenMP and a threaded OpenBLAS, as a bart built on a Linux distribution does.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - _openmp_mutex=*=*gnu
  - openblas=0.3.*=pthreads_*
  - fftw=3.3.*=nompi_*
  - libpng=1.6
  - zlib=1.3
