# What computes BLAS, LAPACK, the FFT and the NUFFT for the core.
set(backends ${CMAKE_CURRENT_LIST_DIR})
set(LEVELS x86-64 x86-64-v2 x86-64-v3 x86-64-v4)

file(GLOB backend_sources CONFIGURE_DEPENDS ${backends}/*.c ${backends}/fft/*.c ${backends}/linalg/*.c ${backends}/nufft/*.c)
target_sources(bartj PRIVATE ${backend_sources})
set_source_files_properties(${backend_sources} PROPERTIES COMPILE_OPTIONS "-std=gnu17;-O3;-iquote${backends}")

# nufft/operator.c takes over these functions of BART's, and the making of each operator in that file.
bart_part(nufft SOURCES ${BART_SRC}/noncart/nufft.c OPTIONS -Dlinop_create=substitute_linop_create
  -Dnufft_create=bart_nufft_create -Dnufft_create2=bart_nufft_create2 -Dnufft_update_traj=bart_nufft_update_traj)

# A copy of BART's hot loops for one level, of which only the names that levels.c chooses between are visible.
set(leveled_names cpu_ops cpu_iter_ops wavelet_thresh orthiter)
function(add_level index)
  list(GET LEVELS ${index} level)
  list(FILTER CONTAIN_OPTIONS EXCLUDE REGEX "^--globalize")
  foreach(name ${leveled_names})
    list(APPEND CONTAIN_OPTIONS --redefine-sym=${name}=${name}_level${index} --keep-global-symbol=${name}_level${index})
  endforeach()
  bart_part(level${index} SOURCES ${BART_SRC}/num/vecops.c ${BART_SRC}/num/linalg.c ${BART_SRC}/wavelet/wavelet.c
    OPTIONS "SHELL:-march=${level} -mprefer-vector-width=512")
endfunction()
set_source_files_properties(${BART_SRC}/num/vecops.c PROPERTIES COMPILE_OPTIONS "-include;reductions.h")
foreach(index 1 2 3)
  add_level(${index})
endforeach()
list(TRANSFORM leveled_names PREPEND LINKER:--wrap= OUTPUT_VARIABLE level_options)
target_link_options(bartj PRIVATE ${level_options})

include(${backends}/builtin/builtin.cmake)
