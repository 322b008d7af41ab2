cmake_minimum_required(VERSION 3.28)
project(halops VERSION 0.1.0 LANGUAGES C CXX)

option(HALOPS_BUILD_CLI "Build the halops command line" ${PROJECT_IS_TOP_LEVEL})
option(HALOPS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HALOPS_BUILD_PYTHON "Build the Python module, with an interpreter that has halide and nanobind" OFF)
option(HALOPS_TEST_WIDE_SCHEDULES "Test the AVX-512 schedules compiled for AVX2, even on a CPU with AVX-512" OFF)
set(HALOPS_KERNELS_FROM "" CACHE PATH "Link the kernels in another build's generated/, and build no generator")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(HALOPS_BUILD_PYTHON)
  include(cmake/PythonPackages.cmake)
endif()
find_package(Halide 21 REQUIRED COMPONENTS Halide)
find_package(Threads REQUIRED)

# What the project's own code compiles with, and users of the library do not.
add_library(halops_internal INTERFACE)
target_include_directories(halops_internal INTERFACE runtime_glue runtime_glue/include generators .)
target_compile_options(halops_internal INTERFACE -Wall -Wextra)

include(cmake/Pipelines.cmake)
include(cmake/Variants.cmake)

if(NOT HALOPS_KERNELS_FROM)
  add_subdirectory(generators)
endif()
add_subdirectory(runtime_glue)

if(HALOPS_BUILD_CLI)
  add_subdirectory(apps/cli)
endif()

if(HALOPS_BUILD_PYTHON)
  add_subdirectory(apps/python)
endif()

if(HALOPS_BUILD_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
  add_subdirectory(tests)
  if(HALOPS_BUILD_CLI)
    add_subdirectory(tests/cli)
  endif()
endif()
