file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC include PRIVATE .)
target_link_libraries(engine PUBLIC m ZLIB::ZLIB)

# The networks' loops are written to be vectorised, which changes no result.
set_source_files_properties(
  support/kernels.c ensemble/network_file.c ensemble/tape.c
  perception/chords/chord_search.c perception/chords/span.c
  perception/phrases/phrase_cues.c perception/roles/role_cues.c perception/voices/strand.c
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")

# The shipped network is part of the library, so that it cannot go missing.
set(network ${CMAKE_CURRENT_SOURCE_DIR}/ensemble/shipped.net)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
add_custom_command(OUTPUT shipped_net.generated.c DEPENDS ${network} ${embed}
  COMMAND ${CMAKE_COMMAND} -DINPUT=${network} -DOUTPUT=shipped_net.generated.c
          -DNAME=cq_shipped_net -P ${embed})
target_sources(engine PRIVATE shipped_net.generated.c)
set_source_files_properties(shipped_net.generated.c PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
