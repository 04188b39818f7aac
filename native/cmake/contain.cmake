# Rewrites BART's compiled objects so that they cannot act on the process. Its source stays unedited.

# BART's calls to each of these go to contained_NAME, in embed/.
set(CONTAINED_FUNCTIONS
  malloc calloc realloc strdup free
  exit abort __assert_fail raise sigaction execv sleep rand omp_get_num_procs cexpf getenv
  printf fprintf vfprintf fwrite fputs fputc puts putchar perror backtrace_symbols_fd
  open openat shm_open mkstemp ftruncate close unlink fopen fclose realpath mmap munmap read write vdprintf
  GOMP_critical_start GOMP_critical_end GOMP_critical_name_start GOMP_critical_name_end
  omp_set_lock omp_unset_lock mtx_lock mtx_trylock mtx_unlock cnd_wait)

# The whole core's calls to each of these go to __wrap_NAME, in embed/.
set(WRAPPED_FUNCTIONS
  GOMP_parallel GOMP_barrier __gcc_nested_func_ptr_created __gcc_nested_func_ptr_deleted
  debug_printf debug_vprintf
  cmdline create_cfl load_cfl load_async_cfl load_cfl_sameplace read_cfl_header casorati_dims casorati_gram
  md_check_compat md_check_equal_dims iovec_check
  ist fista chambolle_pock italgo_choose italgo_config
  noir2_recon_cart noir2_recon_noncart estimate_fast_sq_im_dims)

set(CONTAIN_OPTIONS
  --rename-section=.data=bart_data --rename-section=.data.rel=bart_data --rename-section=.data.rel.local=bart_data
  --rename-section=.bss=bart_bss
  --globalize-symbol=iofiles --globalize-symbol=delayed_nested_level)
foreach(name ${CONTAINED_FUNCTIONS})
  list(APPEND CONTAIN_OPTIONS --redefine-sym=${name}=contained_${name})
endforeach()

# Makes the contained copy of an archive before the core is linked.
function(contain archive result)
  add_custom_command(OUTPUT ${result} COMMAND ${CMAKE_OBJCOPY} ${CONTAIN_OPTIONS} ${archive} ${result} DEPENDS ${archive} ${ARGN} VERBATIM)
  target_sources(bartj PRIVATE ${result})
  set_property(TARGET bartj APPEND PROPERTY LINK_DEPENDS ${result})
endfunction()

# bart_part(NAME SOURCES file... [OPTIONS flag...]): compiles BART code with the core. What it defines replaces BART's own.
function(bart_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;OPTIONS")
  add_library(${name} STATIC ${part_SOURCES})
  target_compile_options(${name} PRIVATE ${BART_FLAGS} -iquote${BART_OBJECTS} ${part_OPTIONS})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/backends/shim)
  set(result ${CMAKE_BINARY_DIR}/contained-${name}.a)
  contain($<TARGET_FILE:${name}> ${result} ${name})
  target_link_libraries(bartj PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${result}>")
endfunction()
