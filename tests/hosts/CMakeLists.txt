file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_host STATIC ${sources})
target_link_libraries(test_host PUBLIC test_support lv2_audio Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(test_host PUBLIC CQ_BUNDLE="${CONSEQUENT_BUNDLE}")
if(CONSEQUENT_SANITIZE MATCHES "address|thread")
  target_compile_definitions(test_host PRIVATE CQ_SANITIZER_ALLOCATES)
endif()
add_dependencies(test_host bundle)
add_test_programs(hosts test_host)

# A locale that sets only a decimal comma. localedef exits with 1 after warning of all the rest.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/comma
  "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n")
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/locales)
execute_process(COMMAND localedef --force --quiet --inputfile=./comma locales/comma
                WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(LV2_VALIDATE lv2_validate REQUIRED)
file(GLOB descriptions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/ttl/*.ttl
                                         ${PROJECT_SOURCE_DIR}/presets/*.ttl)
add_test(NAME hosts/turtle COMMAND ${LV2_VALIDATE} ${descriptions})
set_tests_properties(hosts/turtle PROPERTIES PASS_REGULAR_EXPRESSION "Found 0 errors"
                                             FAIL_REGULAR_EXPRESSION "error:")

# A sanitized library needs its runtime, which only our own hosts load.
if(NOT CONSEQUENT_SANITIZE)
  add_test(NAME hosts/library COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/library.sh
                                      $<TARGET_FILE:plugin> $<TARGET_FILE:realtime> $<TARGET_FILE:ui>
                                      $<TARGET_FILE:lv2_audio>)

  file(GLOB sources CONFIGURE_DEPENDS ardour/*.c)
  add_executable(test_hosts_ardour ${sources})
  target_link_libraries(test_hosts_ardour test_host)
  add_test(NAME hosts/ardour COMMAND test_hosts_ardour)
  add_test(NAME hosts/ardour-presets
           COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/ardour/presets.sh ${PROJECT_BINARY_DIR}/lib/lv2)
  set_tests_properties(hosts/ardour hosts/ardour-presets
                       PROPERTIES LABELS ardour SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()
