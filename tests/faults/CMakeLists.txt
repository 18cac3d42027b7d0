# The linker sends these programs' allocations, the product's among them, through support/failing.c.
file(GLOB sources CONFIGURE_DEPENDS support/*.c ${PROJECT_SOURCE_DIR}/plugin/lv2/*.c)
add_library(test_faults STATIC ${sources})
target_link_libraries(test_faults PUBLIC test_host commands)
foreach(name malloc calloc realloc strdup strndup vasprintf compress uncompress free)
  target_link_options(test_faults INTERFACE LINKER:--wrap=${name},--undefined=__wrap_${name})
endforeach()
add_test_programs(faults test_faults)

target_link_options(test_faults_writing PRIVATE LINKER:--wrap=write,--wrap=fsync,--wrap=rename)

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugin/ui/x11/*.c)
target_sources(test_faults_window_allocations PRIVATE ${sources})
target_link_libraries(test_faults_window_allocations test_desk PkgConfig::X11)
foreach(name cq_window_new cq_window_hear cq_window_mouse cq_window_tick cq_window_draw
    cq_viewer_serve host_send)
  target_link_options(test_faults_window_allocations PRIVATE LINKER:--wrap=${name})
endforeach()

# As deep in the tree as the command, to find the plugin as it does.
set_target_properties(test_faults_command_allocations test_faults_ensemble_allocations
  test_faults_writing PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
