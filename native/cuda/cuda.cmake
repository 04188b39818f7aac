# Turns the core into the CUDA core: the same sources around BART's CUDA build, with a GPU's driver.
# scripts/build-cuda supplies the toolkit and the objects.
set(cuda_target ${CUDA}/targets/x86_64-linux)
set_target_properties(bartj PROPERTIES OUTPUT_NAME bartj_cuda)
target_sources(bartj PRIVATE cuda/driver.c cuda/gpu.c)
set_source_files_properties(device/reference.c PROPERTIES HEADER_FILE_ONLY ON)
target_compile_definitions(bartj PRIVATE USE_CUDA)
target_include_directories(bartj SYSTEM PRIVATE ${cuda_target}/include)
list(APPEND BART_FLAGS -DUSE_CUDA -isystem${cuda_target}/include)
list(APPEND WRAPPED_FUNCTIONS cublasCreate_v2 cufftCreate cufftDestroy)

# Linked whole, so that none of the host's versions of these objects is taken.
set(cuda_parts ${CMAKE_BINARY_DIR}/contained-cuda.a)
contain(${CUDA_OBJECTS}/libbart_cuda.a ${cuda_parts})
target_link_libraries(bartj PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${cuda_parts}>")

# The kernels' variables record their registration with CUDA, and must outlive a command. Only one is BART's.
block()
  list(FILTER CONTAIN_OPTIONS EXCLUDE REGEX "^--rename-section")
  list(APPEND CONTAIN_OPTIONS --rename-section=.bss._ZL8kb_table=bart_bss)
  set(kernels ${CMAKE_BINARY_DIR}/kernels.a)
  contain(${CUDA_OBJECTS}/libbart_kernels.a ${kernels})
  target_link_libraries(bartj PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${kernels}>")
endblock()

target_link_libraries(bartj PRIVATE ${cuda_target}/lib/libcudart_static.a -l:libstdc++.a
  ${cuda_target}/lib/libcufft.so ${cuda_target}/lib/libcublas.so)
target_link_options(bartj PRIVATE -s LINKER:--allow-shlib-undefined,-Bsymbolic)
