# The programs that fit weights read the corpora as the tests do. describe_ports is left out here,
# since the plugin's own build has made it already.
add_programs(${CMAKE_CURRENT_SOURCE_DIR} tool tools)
