cmake_minimum_required(VERSION 3.22)
project(consequent VERSION 0.1.0 LANGUAGES C)

set(CONSEQUENT_CORPORA "" CACHE PATH "Folder of corpus archives; tests that need one skip without it")
set(CONSEQUENT_SANITIZE "" CACHE STRING "Value of -fsanitize, such as address,undefined")
option(CONSEQUENT_STRICT "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fused multiply-adds would make the same seed play other notes on another processor.
add_compile_options(
  -ffp-contract=off -fno-math-errno
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
  -Wcast-qual -Wformat=2 -Wundef -Wvla -Wwrite-strings -Wno-psabi
  $<$<BOOL:${CONSEQUENT_STRICT}>:-Werror>)
if(CONSEQUENT_SANITIZE)
  add_compile_options(-fsanitize=${CONSEQUENT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CONSEQUENT_SANITIZE})
endif()

include(CTest)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(LV2 REQUIRED IMPORTED_TARGET lv2)
pkg_check_modules(SORD REQUIRED IMPORTED_TARGET sord-0 serd-0)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo)
pkg_check_modules(X11 REQUIRED IMPORTED_TARGET x11 cairo-xlib)

# The build tree has the layout of a prefix, so the command finds the bundle the same way in both.
set(CONSEQUENT_BUNDLE ${PROJECT_BINARY_DIR}/lib/lv2/consequent.lv2)

add_subdirectory(engine)
add_subdirectory(plugin)
add_subdirectory(presets)
add_subdirectory(cli)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(tools)
endif()
include(cmake/package.cmake)
