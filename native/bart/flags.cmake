# How BART is compiled. Any change in this folder recompiles all of it.
set(BART_SRC ${BART_TREE}/src)
set(BART_FLAGS
  -std=gnu17 -O3 -march=x86-64 -mtune=generic -fno-math-errno -fopenmp -w
  # Products vectorise. -fcx-limited-range would also make a quotient NaN where the divisor is below 1e-19.
  -fcx-fortran-rules
  -fPIC -fvisibility=hidden -ffunction-sections
  # BART's nested functions would otherwise need an executable stack, which glibc 2.41 refuses.
  -ftrampoline-impl=heap
  # An oversized variable-length array must hit the stack's guard page, not jump over it.
  -fstack-clash-protection
  # Keeps the plain names of the C library's functions, by which they are redirected.
  -U_FORTIFY_SOURCE
  -ffile-prefix-map=${BART_SRC}/= -iquote${BART_SRC}
  -DFFTWTHREADS -DBLAS_THREADSAFE)

# These include a BLAS, LAPACK or FFTW header, so they are compiled with the core, against its shims.
set(BART_SHIMMED_SOURCES ${BART_SRC}/bart.c ${BART_SRC}/num/blas.c ${BART_SRC}/num/lapack.c ${BART_SRC}/num/fft_plan.c)
