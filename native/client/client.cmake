# The bartj program, which needs nothing but the C library.
file(GLOB client_sources CONFIGURE_DEPENDS client/*.c)
add_executable(client ${client_sources} resident/protocol.c resident/registry.c)
set_target_properties(client PROPERTIES OUTPUT_NAME bartj)
target_include_directories(client PRIVATE .)
target_compile_definitions(client PRIVATE _GNU_SOURCE)
target_compile_options(client PRIVATE ${OWN_FLAGS})
target_link_options(client PRIVATE -specs=${plain_specs} -static-libgcc -s)
install(TARGETS client DESTINATION .)
