file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(tools_support STATIC ${sources})
target_link_libraries(tools_support PUBLIC test_support)
target_compile_options(tools_support PRIVATE -O3)
target_link_libraries(test_engine_perceptron tools_support)

# The programs that fit weights read the corpora as the tests do. describe_ports and write_manual
# are left out here, since the plugin's and the command's own builds have made them already.
add_programs(${CMAKE_CURRENT_SOURCE_DIR} tool tools tools_support)
