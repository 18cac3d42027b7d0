file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(engine STATIC ${sources})
target_link_libraries(engine PUBLIC m ZLIB::ZLIB)
