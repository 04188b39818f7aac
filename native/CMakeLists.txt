# The native core. Run native/build, which supplies BART's source and objects.
cmake_minimum_required(VERSION 4.0)
project(bartj C)
include(bart/flags.cmake)
include(cmake/contain.cmake)

set(CMAKE_SKIP_RPATH ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(OWN_FLAGS -O2 -march=x86-64 -mtune=generic -Wall -Wextra -Werror)

file(GLOB embed_sources CONFIGURE_DEPENDS embed/*.c device/*.c resident/*.c)
add_library(bartj SHARED ${embed_sources})
target_include_directories(bartj PRIVATE . include)
target_compile_definitions(bartj PRIVATE _GNU_SOURCE)
target_compile_options(bartj PRIVATE ${OWN_FLAGS} -fopenmp -iquote${BART_SRC})
set_source_files_properties(embed/command.c PROPERTIES COMPILE_DEFINITIONS BUILD_MARK=bartj_build_${BUILD_ID})

if(CUDA)
  include(cuda/cuda.cmake)
endif()

bart_part(shimmed SOURCES ${BART_SHIMMED_SOURCES} OPTIONS -UFFTWTHREADS)
include(backends/backends.cmake)

contain(${BART_OBJECTS}/libbart.a ${CMAKE_BINARY_DIR}/contained-bart.a)
target_link_libraries(bartj PRIVATE ${CMAKE_BINARY_DIR}/contained-bart.a ${ENVIRONMENT}/lib/libpng.a ${ENVIRONMENT}/lib/libz.a m dl rt pthread)

# conda's own specs add a run path into the environment, where libgomp.so.1 is another runtime.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=builtin.specs OUTPUT_VARIABLE plain_specs OUTPUT_STRIP_TRAILING_WHITESPACE)
target_link_options(bartj PRIVATE -specs=${plain_specs} -fopenmp -static-libgcc
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map,--no-undefined,--gc-sections
  LINKER:--script=${PROJECT_SOURCE_DIR}/cmake/bart-text.ld
  LINKER:--enable-new-dtags,-rpath,$ORIGIN,-z,initfirst,-z,nodelete)
foreach(name ${WRAPPED_FUNCTIONS})
  target_link_options(bartj PRIVATE LINKER:--wrap=${name})
endforeach()
add_custom_command(TARGET bartj POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND}
  -DCORE=$<TARGET_FILE:bartj> -DREADELF=${CMAKE_READELF} -DNM=${CMAKE_NM} -P ${PROJECT_SOURCE_DIR}/cmake/check.cmake)

# One OpenMP runtime serves BART, MKL, OpenBLAS and FINUFFT, which all find it by this name.
add_custom_command(OUTPUT libgomp.so.1 VERBATIM COMMAND ${CMAKE_STRIP} -o libgomp.so.1 ${ENVIRONMENT}/lib/libgomp.so.1.0.0)
add_custom_target(openmp ALL DEPENDS libgomp.so.1)
install(TARGETS bartj DESTINATION .)
install(FILES ${CMAKE_BINARY_DIR}/libgomp.so.1 DESTINATION .)

if(NOT CUDA)
  include(client/client.cmake)
endif()
