# An app with generators of its own, whose results have to be the library's.
cmake_minimum_required(VERSION 3.28)
project(composition LANGUAGES C CXX)

find_package(halops 0.2 REQUIRED COMPONENTS algorithms tables)

add_halide_generator(generators SOURCES generators.cpp LINK_LIBRARIES halops::algorithms)
add_halide_runtime(runtime)
add_halide_library(inverted_thumbnail FROM generators USE_RUNTIME runtime)
add_halide_library(rearranged FROM generators USE_RUNTIME runtime)

add_executable(composition main.cpp)
target_link_libraries(composition PRIVATE inverted_thumbnail rearranged halops::tables halops::halops)

# Another project that finds halops too. In one build, the algorithms are compiled once for both.
if(EXAMPLE)
  add_subdirectory("${EXAMPLE}" example)
endif()
