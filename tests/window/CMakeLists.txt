file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_desk STATIC ${sources})
target_link_libraries(test_desk PUBLIC test_host window)
add_test_programs(window test_desk)

add_executable(bench_window bench/main.c)
target_link_libraries(bench_window test_desk)
set_target_properties(bench_window PROPERTIES
  OUTPUT_NAME window RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

find_program(XVFB_RUN xvfb-run REQUIRED)
set(on_x ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 2200x1400x24 -noreset")
add_executable(test_window_x11 x11/main.c)
target_link_libraries(test_window_x11 test_desk PkgConfig::X11)
add_test(NAME window/x11 COMMAND ${on_x} $<TARGET_FILE:test_window_x11>)
set_tests_properties(window/x11 PROPERTIES TIMEOUT 300 RESOURCE_LOCK display)

# A sanitized library needs its runtime, which only our own hosts load.
if(NOT CONSEQUENT_SANITIZE)
  foreach(script jalv play)
    add_test(NAME window/${script}
      COMMAND ${on_x} bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${CONSEQUENT_BUNDLE})
    set_tests_properties(window/${script} PROPERTIES TIMEOUT 300 RESOURCE_LOCK display)
  endforeach()
  add_test(NAME window/jalv_doubled
    COMMAND ${on_x} env GDK_SCALE=2 bash ${CMAKE_CURRENT_SOURCE_DIR}/jalv.sh ${CONSEQUENT_BUNDLE})
  set_tests_properties(window/jalv_doubled PROPERTIES TIMEOUT 300 RESOURCE_LOCK display)
endif()
