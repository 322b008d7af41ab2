# An app that has halops in its own build, both whole and as packages.
cmake_minimum_required(VERSION 3.28)
project(subdirectory LANGUAGES C CXX)
set(CMAKE_C_STANDARD 99)

find_package(Halide 21 REQUIRED COMPONENTS Halide)
add_subdirectory("${HALOPS}" halops)
halops_add_package(avx2_halops TARGETS x86-64-linux-avx2 OPERATORS resize TYPES uint8 EXTRA_KERNELS)
halops_add_package(shared_halops SHARED TARGETS x86-64-linux OPERATORS resize TYPES uint8 EXTRA_KERNELS)

foreach(library halops avx2_halops shared_halops)
  add_executable(resize_with_${library} ../consumer/resize.c)
  target_link_libraries(resize_with_${library} PRIVATE ${library})
endforeach()

add_executable(adapters ../consumer/adapters.cpp)
target_compile_features(adapters PRIVATE cxx_std_17)
target_include_directories(adapters SYSTEM PRIVATE /usr/include/opencv4)
target_link_libraries(adapters PRIVATE halops::halops opencv_core)

# The installed package's test links and runs this. Here it is enough that the same lines compile.
add_library(generators OBJECT ../consumer/composition/generators.cpp)
target_link_libraries(generators PRIVATE $<COMPILE_ONLY:halops::algorithms>)
target_compile_options(generators PRIVATE -O0)
