# The fallbacks in the jar. They are libraries of their own, loaded only where nothing better is installed.
set(builtin ${CMAKE_CURRENT_LIST_DIR})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtin}/environment.yml)
execute_process(COMMAND ${builtin}/install OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)

# conda's own specs would add a run path into the build machine's environment.
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=builtin.specs
  OUTPUT_VARIABLE builtin_specs OUTPUT_STRIP_TRAILING_WHITESPACE)
set(builtin_link_options -specs=${builtin_specs} -s LINKER:--no-undefined,--gc-sections,--enable-new-dtags,-rpath,$ORIGIN)

# Reference BLAS and LAPACK, renamed so that they never meet a system's copies, and freed of the Fortran runtime.
foreach(part blas lapack)
  set(original ${packages}/lib/lib${part}.so.3)
  set(renamed ${CMAKE_BINARY_DIR}/libbartj_netlib_${part}.so)
  add_custom_command(OUTPUT ${renamed} DEPENDS ${original} VERBATIM
    COMMAND ${CMAKE_STRIP} -o ${renamed} ${original}
    COMMAND ${packages}/bin/patchelf --remove-needed libquadmath.so.0 ${renamed}
    COMMAND ${packages}/bin/patchelf --set-soname libbartj_netlib_${part}.so ${renamed}
    COMMAND ${packages}/bin/patchelf --replace-needed libblas.so.3 libbartj_netlib_blas.so
      --replace-needed libgfortran.so.5 libbartj_lapack.so ${renamed})
  list(APPEND netlib ${renamed})
endforeach()
add_library(bartj_lapack SHARED ${builtin}/fortran_support.c ${netlib})
set_target_properties(bartj_lapack PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(bartj_lapack PRIVATE -O2 -march=x86-64 -Wall -Wextra -Werror)
target_link_libraries(bartj_lapack PRIVATE ${netlib})
target_link_options(bartj_lapack PRIVATE ${builtin_link_options}
  LINKER:--no-as-needed,--version-script=${builtin}/lapack.map)

# The oldest level is linked first, so that code which the levels have in common runs everywhere.
enable_language(CXX)
add_library(bartj_pocketfft SHARED)
set(index 0)
foreach(level ${LEVELS})
  add_library(pocketfft_${index} OBJECT ${builtin}/pocketfft_engine.cc)
  target_compile_definitions(pocketfft_${index} PRIVATE pocketfft=pocketfft_${index} ENGINE_NAME=bartj_pocketfft_${index})
  target_compile_options(pocketfft_${index} PRIVATE -std=c++17 -O3 -march=${level} -mtune=generic -fPIC
    -fvisibility=hidden -Wall -Wextra -Werror -iquote${builtin}/.. -isystem${packages}/include/gemmi/third_party)
  target_sources(bartj_pocketfft PRIVATE $<TARGET_OBJECTS:pocketfft_${index}>)
  math(EXPR index "${index} + 1")
endforeach()
target_link_options(bartj_pocketfft PRIVATE ${builtin_link_options} -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)

install(TARGETS bartj_lapack bartj_pocketfft DESTINATION .)
install(FILES ${netlib} DESTINATION .)
