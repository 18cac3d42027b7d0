file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_desk STATIC ${sources})
target_link_libraries(test_desk PUBLIC test_host window)
add_test_programs(window test_desk)
