set(turtle ${PROJECT_SOURCE_DIR}/ttl)

add_executable(describe_ports ${PROJECT_SOURCE_DIR}/tools/describe_ports.c)
target_include_directories(describe_ports PRIVATE .)
target_link_libraries(describe_ports PkgConfig::SORD PkgConfig::LV2)
add_custom_command(
  OUTPUT port_indices.h port_table.c ports.md port_info.c
  COMMAND describe_ports ${turtle}/consequent.ttl port_indices.h port_table.c ports.md port_info.c
  DEPENDS describe_ports ${turtle}/consequent.ttl
  VERBATIM)
add_library(ports STATIC port_indices.h port_table.c port_info.c)
target_include_directories(ports PUBLIC . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ports PUBLIC engine)

# The audio thread's core knows no plugin format.
file(GLOB sources CONFIGURE_DEPENDS realtime/*.c)
add_library(realtime STATIC ${sources})
target_include_directories(realtime PUBLIC .)
target_link_libraries(realtime PUBLIC engine m)

# LV2's run() is a library of its own, so that tests can drive it with any cue.
file(GLOB sources CONFIGURE_DEPENDS lv2/audio/*.c)
add_library(lv2_audio STATIC ${sources})
target_link_libraries(lv2_audio PUBLIC ports realtime PkgConfig::LV2)

file(GLOB sources CONFIGURE_DEPENDS lv2/*.c)
add_library(plugin MODULE ${sources})
target_link_libraries(plugin PRIVATE lv2_audio engine Threads::Threads)
# Never unloaded, since a host's worker may still be returning from its last job.
target_link_options(plugin PRIVATE LINKER:-z,nodelete)
# GCC would export the functions that it compiles twice.
target_link_options(plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(plugin PROPERTIES
  PREFIX "" OUTPUT_NAME consequent LIBRARY_OUTPUT_DIRECTORY ${CONSEQUENT_BUNDLE})

# The command draws the same piano roll as the window.
file(GLOB sources CONFIGURE_DEPENDS ui/roll/*.c)
add_library(roll STATIC ${sources})
target_include_directories(roll PUBLIC .)
target_link_libraries(roll PUBLIC engine PkgConfig::CAIRO)

# The window's layout and drawing know nothing of X, so that tests can draw it on an image.
file(GLOB sources CONFIGURE_DEPENDS ui/*.c ui/pages/*.c ui/panels/*.c ui/toolkit/*.c)
add_library(window STATIC ${sources})
target_compile_definitions(window PUBLIC _GNU_SOURCE)
target_link_libraries(window PUBLIC lv2_audio roll)

# Never unloaded, since cairo keeps caches for the whole process, which a host may share.
file(GLOB sources CONFIGURE_DEPENDS ui/x11/*.c)
add_library(ui MODULE ${sources})
target_link_libraries(ui PRIVATE window PkgConfig::X11)
target_link_options(ui PRIVATE LINKER:-z,nodelete LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/ui/x11/exports.map)
set_target_properties(ui PROPERTIES
  PREFIX "" OUTPUT_NAME consequent_ui LIBRARY_OUTPUT_DIRECTORY ${CONSEQUENT_BUNDLE})

file(GLOB descriptions CONFIGURE_DEPENDS ${turtle}/*.ttl)
foreach(description ${descriptions})
  get_filename_component(name ${description} NAME)
  configure_file(${description} ${CONSEQUENT_BUNDLE}/${name} COPYONLY)
endforeach()
add_custom_target(bundle)
add_dependencies(bundle plugin ui)

install(TARGETS plugin ui LIBRARY DESTINATION lib/lv2/consequent.lv2)
install(FILES ${descriptions} DESTINATION lib/lv2/consequent.lv2)
