# Compiles the parts of BART's unedited source that differ with CUDA, once per machine and architecture.
cmake_minimum_required(VERSION 4.0)
project(bart_cuda C)
include(../../bart/flags.cmake)
set(cuda_include ${CUDA}/targets/x86_64-linux/include)

# BART's headers only declare more with USE_CUDA, so a file that does not name it is the same as on the host.
file(GLOB candidates ${BART_SRC}/*.c ${BART_SRC}/*/*.c)
# The core compiles these itself.
list(REMOVE_ITEM candidates ${BART_SHIMMED_SOURCES} ${BART_SRC}/noncart/nufft.c)
foreach(file ${candidates})
  file(STRINGS ${file} uses REGEX USE_CUDA LIMIT_COUNT 1)
  if(uses)
    list(APPEND sources ${file})
  endif()
endforeach()
add_library(bart_cuda STATIC ${sources})
target_compile_options(bart_cuda PRIVATE ${BART_FLAGS} -DUSE_CUDA -isystem${cuda_include} -idirafter${ENVIRONMENT}/include)
set_source_files_properties(${BART_SRC}/num/gpuops.c PROPERTIES COMPILE_OPTIONS -include${PROJECT_SOURCE_DIR}/replaced.h)

file(GLOB kernels ${BART_SRC}/*/*.cu)
foreach(file ${kernels})
  cmake_path(GET file STEM name)
  add_custom_command(OUTPUT ${name}.o DEPENDS ${file} VERBATIM
    COMMAND ${CUDA}/bin/nvcc -ccbin ${ENVIRONMENT}/bin/x86_64-conda-linux-gnu-g++ -arch=sm_${ARCHITECTURE} -O2 -w -DUSE_CUDA
      -Xcompiler -fPIC,-fopenmp,-fvisibility=hidden,-fdata-sections,-U_FORTIFY_SOURCE -I${BART_SRC} -c ${file} -o ${name}.o)
  list(APPEND objects ${name}.o)
endforeach()
add_library(bart_kernels STATIC ${objects})
set_target_properties(bart_kernels PROPERTIES LINKER_LANGUAGE C)
install(TARGETS bart_cuda bart_kernels DESTINATION .)
