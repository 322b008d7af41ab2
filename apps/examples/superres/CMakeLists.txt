# A super-resolution network's tail, fused from halops's algorithms. docs/composition.md says how to build it.
cmake_minimum_required(VERSION 3.28)
project(superres LANGUAGES C CXX)

find_package(halops 0.2 REQUIRED COMPONENTS algorithms)

add_halide_generator(superres_generators SOURCES generators.cpp LINK_LIBRARIES halops::algorithms)
add_halide_runtime(superres_runtime)
add_halide_library(fused_tail FROM superres_generators USE_RUNTIME superres_runtime)
add_halide_library(to_picture FROM superres_generators USE_RUNTIME superres_runtime)

add_executable(superres main.cpp)
target_compile_features(superres PRIVATE cxx_std_17)
target_link_libraries(superres PRIVATE fused_tail to_picture halops::halops)
