# An app that finds an installed halops. It is in C alone, unless CXX_TOO is set.
cmake_minimum_required(VERSION 3.16)
project(consumer LANGUAGES C)
set(CMAKE_C_FLAGS "-std=c99 -pedantic-errors -Wall -Wextra -Werror")

find_package(halops 0.2 REQUIRED)
if(TARGET Halide::Runtime OR DEFINED Halide_DIR)
  message(FATAL_ERROR "halops looked for Halide, though nothing asked for its algorithms")
endif()
add_executable(resize resize.c)
target_link_libraries(resize PRIVATE halops::halops)

if(CXX_TOO)
  enable_language(CXX)
  add_executable(adapters adapters.cpp)
  target_compile_features(adapters PRIVATE cxx_std_17)
  # CMAKE_PREFIX_PATH picks another OpenCV than the system's.
  find_path(opencv_headers opencv2/core.hpp PATH_SUFFIXES opencv5 opencv4)
  find_library(opencv_library opencv_core)
  target_include_directories(adapters SYSTEM PRIVATE "${opencv_headers}")
  target_link_libraries(adapters PRIVATE halops::halops "${opencv_library}")
endif()
