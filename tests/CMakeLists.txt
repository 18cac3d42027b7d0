pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
pkg_check_modules(LILV REQUIRED IMPORTED_TARGET lilv-0)

set(corpora "")
if(CONSEQUENT_CORPORA)
  set(corpora ${PROJECT_BINARY_DIR}/corpora)
  file(GLOB archives ${CONSEQUENT_CORPORA}/*.tar.xz)
  foreach(archive ${archives})
    get_filename_component(set ${archive} NAME_WE)
    if(NOT EXISTS ${corpora}/${set})
      file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${corpora})
    endif()
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(test_support PUBLIC cli PkgConfig::CMOCKA PkgConfig::LILV)
target_compile_definitions(test_support PUBLIC
  CQ_CORPORA="${corpora}"
  CQ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  CQ_BINARY_DIR="${PROJECT_BINARY_DIR}")
if(CONSEQUENT_SANITIZE)
  target_compile_definitions(test_support PUBLIC CQ_SANITIZED)
endif()

# CTest reads this before it runs any test.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake
  "set(ENV{LSAN_OPTIONS} \"suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp':print_suppressions=0\")\n")
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/environment.cmake)

# Each FOLDER/NAME.c is one test program.
function(add_test_programs folder)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(test_${folder}_${name} ${source})
    target_link_libraries(test_${folder}_${name} test_support ${ARGN})
    add_test(NAME ${folder}/${name} COMMAND test_${folder}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
  endforeach()
endfunction()

add_test_programs(engine)
add_test_programs(cli)
add_subdirectory(hosts)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(window)

# Each NAME.c in the folder, and each folder NAME of C files, is the target KIND_NAME and the program
# build/OUTPUT/NAME. The folder support/ is a library.
function(add_programs folder kind output library)
  file(GLOB entries CONFIGURE_DEPENDS ${folder}/*)
  foreach(entry ${entries})
    file(GLOB sources CONFIGURE_DEPENDS ${entry}/*.c)
    if(entry MATCHES "\\.c$")
      set(sources ${entry})
    endif()
    get_filename_component(name ${entry} NAME_WE)
    if(sources AND NOT name MATCHES "^(support|describe_ports|write_manual)$")
      add_executable(${kind}_${name} ${sources})
      target_link_libraries(${kind}_${name} ${library})
      set_target_properties(${kind}_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${output})
    endif()
  endforeach()
endfunction()

add_programs(${CMAKE_CURRENT_SOURCE_DIR}/bench bench bench test_support)
target_link_libraries(bench_band test_host)
target_link_libraries(bench_ensemble test_host)
target_link_libraries(bench_soak test_host)
target_link_libraries(bench_speed test_host)
target_link_libraries(bench_turns test_host)

# The command and the plugin again with the Cueing Model switched off, for bench/learning.py.
set(prefix ${PROJECT_BINARY_DIR}/without_cueing)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugin/lv2/*.c)
add_library(without_cueing MODULE EXCLUDE_FROM_ALL bench/support/without_cueing.c ${sources})
target_include_directories(without_cueing PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(without_cueing PRIVATE lv2_audio engine Threads::Threads)
target_link_options(without_cueing PRIVATE
  LINKER:--wrap=cq_recall_bars,--wrap=cq_vote_on_chords,--wrap=cq_propose)
add_dependencies(without_cueing bundle consequent)
add_custom_command(TARGET without_cueing POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_BINARY_DIR}/bin ${prefix}/bin
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CONSEQUENT_BUNDLE} ${prefix}/lib/lv2/consequent.lv2
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:without_cueing>
          ${prefix}/lib/lv2/consequent.lv2/consequent.so)
