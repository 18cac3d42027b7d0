file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(engine STATIC ${sources})
target_include_directories(engine PUBLIC include PUBLIC .)
target_link_libraries(engine PUBLIC m ZLIB::ZLIB)

# The network's loops are written to be vectorised, which changes no result.
set_source_files_properties(
  ensemble/kernels_avx2.c ensemble/kernels_portable.c ensemble/network_file.c ensemble/tape.c
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
set(network ${CMAKE_CURRENT_SOURCE_DIR}/ensemble/shipped.net)
set_source_files_properties(ensemble/shipped.c PROPERTIES
  OBJECT_DEPENDS ${network} COMPILE_DEFINITIONS "CQ_SHIPPED_NETWORK=\"${network}\"")
