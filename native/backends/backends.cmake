# What computes BLAS, LAPACK and the FFT for the core.
set(backends ${CMAKE_CURRENT_LIST_DIR})
set(LEVELS x86-64 x86-64-v2 x86-64-v3 x86-64-v4)

file(GLOB backend_sources CONFIGURE_DEPENDS ${backends}/*.c ${backends}/fft/*.c ${backends}/linalg/*.c)
target_sources(bartj PRIVATE ${backend_sources})
set_source_files_properties(${backend_sources} PROPERTIES COMPILE_OPTIONS "-std=gnu17;-O3;-iquote${backends}")

include(${backends}/builtin/builtin.cmake)
