# What the commands share is a library, so that tests and benchmarks read MIDI files as users do.
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(FILTER shared EXCLUDE REGEX "/main\\.c$")
add_library(cli STATIC ${shared} ${PROJECT_SOURCE_DIR}/engine/support/status.c)
target_compile_definitions(cli PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(cli PUBLIC engine PkgConfig::LILV PkgConfig::SORD PkgConfig::CAIRO)
