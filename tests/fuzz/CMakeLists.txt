# Each NAME.c is the program build/fuzz/NAME. Without libFuzzer it only replays the files given.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
if(CONSEQUENT_SANITIZE MATCHES "fuzzer")
  list(FILTER support EXCLUDE REGEX "/replay\\.c$")
  add_link_options(-fsanitize=fuzzer)
  # Tracing each comparison of the engine's inner loops would leave time for few inputs.
  target_compile_options(engine PRIVATE -fno-sanitize-coverage=trace-cmp)
endif()
add_library(fuzz_support OBJECT ${support})
target_include_directories(fuzz_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(fuzz_support PUBLIC cli lv2_audio)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} fuzz_support)
  set_target_properties(fuzz_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${inputs})
  set_tests_properties(fuzz/${name} PROPERTIES TIMEOUT 300)
endforeach()
