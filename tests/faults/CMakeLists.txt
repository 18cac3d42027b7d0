# The linker sends these programs' allocations, the product's among them, through support/failing.c.
file(GLOB sources CONFIGURE_DEPENDS support/*.c ${PROJECT_SOURCE_DIR}/plugin/*.c)
add_library(test_faults STATIC ${sources})
target_link_libraries(test_faults PUBLIC test_host commands)
foreach(name malloc calloc realloc aligned_alloc strdup strndup vasprintf compress uncompress free)
  target_link_options(test_faults INTERFACE LINKER:--wrap=${name},--undefined=__wrap_${name})
endforeach()
add_test_programs(faults test_faults)

target_link_options(test_faults_writing PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)

# As deep in the tree as the command, to find the plugin as it does.
set_target_properties(test_faults_command_allocations test_faults_ensemble_allocations
  test_faults_writing PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
