# Compiles the glue under a sanitizer, and links it with the kernels and the tests of a finished build.
# scripts/test-sanitizers configures this with Clang, which has libFuzzer.
cmake_minimum_required(VERSION 3.28)
project(halops_sanitizers LANGUAGES C CXX)

set(BUILD "" CACHE PATH "The finished build")
set(SANITIZERS "" CACHE STRING "address,undefined or thread")

set(CMAKE_CXX_STANDARD 17)
add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=${SANITIZERS} -fno-sanitize-recover=all)
add_link_options(-fsanitize=${SANITIZERS})
if(SANITIZERS MATCHES address)
  add_compile_options(-fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
endif()

set(HALOPS_GENERATORS_FROM "${BUILD}" CACHE PATH "")
set(HALOPS_KERNELS_FROM "${BUILD}/generated" CACHE PATH "")
set(HALOPS_ISAS x86_64 avx2 avx512 CACHE STRING "")
set(root "${CMAKE_CURRENT_SOURCE_DIR}/../..")
add_subdirectory("${root}" halops)
include("${BUILD}/tests/trust/Objects.cmake")
find_package(GTest REQUIRED)

# The glue comes first, so that an inline function that both have is the instrumented one.
halops_glue_objects(glue fast)
list(APPEND glue $<TARGET_OBJECTS:halops_base> $<TARGET_OBJECTS:halops_queries> $<TARGET_OBJECTS:halops_queries_api>)
function(add_sanitized name)
  add_executable(${name} ${glue} ${ARGN})
  target_link_libraries(${name} PRIVATE halops_internal "${support_library}" halops_unsealed)
  target_include_directories(${name} PRIVATE ..)
endfunction()

add_sanitized(sanitized_test ${test_objects})
target_link_libraries(sanitized_test PRIVATE GTest::gtest_main)

if(SANITIZERS MATCHES address)
  add_sanitized(allocation_test ${allocation_test_objects})
  target_link_libraries(allocation_test PRIVATE GTest::gtest_main ${allocation_test_options})

  set(cli "${root}/apps/cli")
  add_sanitized(fuzz_calls ../trust/fuzz/calls.cpp)
  add_sanitized(fuzz_shapes ../trust/fuzz/shapes.cpp)
  add_sanitized(fuzz_npy ../trust/fuzz/npy.cpp "${cli}/files/npy.cpp" "${cli}/files/input_file.cpp"
                "${cli}/size_limits.cpp" "${cli}/text.cpp")
  target_include_directories(fuzz_npy PRIVATE "${cli}")
  foreach(fuzzer fuzz_calls fuzz_shapes fuzz_npy)
    target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
