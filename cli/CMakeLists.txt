# What the commands share is a library, so that tests and benchmarks read MIDI files as users do.
file(GLOB shared CONFIGURE_DEPENDS analysis/*.c files/*.c hosting/*.c midi/*.c network/*.c
  presets/*.c terminal/*.c)
add_library(cli STATIC ${shared})
target_include_directories(cli PUBLIC .)
target_compile_definitions(cli PUBLIC _GNU_SOURCE)
target_link_libraries(cli PUBLIC engine lv2_audio roll PkgConfig::SORD PkgConfig::CAIRO)

# Only training loads OpenBLAS, so that no other command waits for it or starts its threads.
pkg_check_modules(OPENBLAS REQUIRED openblas)
target_include_directories(cli SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})
target_link_libraries(cli PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

file(GLOB commands CONFIGURE_DEPENDS commands/*.c)
foreach(source ${commands})
  get_filename_component(name ${source} NAME_WE)
  string(APPEND declarations "extern const cq_command cq_${name}_command;\n")
  string(APPEND entries "&cq_${name}_command, ")
endforeach()
configure_file(commands.c.in commands.c @ONLY)
add_library(commands STATIC ${commands} commands.c)
target_compile_definitions(commands PUBLIC CQ_VERSION="${PROJECT_VERSION}")
target_link_libraries(commands PUBLIC cli)

add_executable(consequent main.c)
target_link_libraries(consequent commands)
set_target_properties(consequent PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(consequent bundle)
install(TARGETS consequent DESTINATION bin)

add_executable(write_manual ${PROJECT_SOURCE_DIR}/tools/write_manual.c)
target_link_libraries(write_manual commands)
add_custom_command(
  OUTPUT consequent.1 consequent.bash
  COMMAND write_manual consequent.1 consequent.bash
  DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS consequent.1 consequent.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/consequent.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/consequent.bash
  DESTINATION share/bash-completion/completions RENAME consequent)
