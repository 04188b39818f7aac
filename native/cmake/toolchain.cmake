# conda-forge's GCC with its glibc 2.28 sysroot, so that the core loads on older systems too.
set(CMAKE_C_COMPILER x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER x86_64-conda-linux-gnu-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
