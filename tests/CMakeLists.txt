# What the tests share. It names no library, so that each executable can link the one that it tests.
add_library(halops_test_support STATIC
  draw/contents.cpp
  draw/morphology.cpp
  draw/moves.cpp
  draw/preprocess.cpp
  draw/resize.cpp
  draw/sample.cpp
  draw/shapes.cpp
  reference/blocks.cpp
  reference/element.cpp
  reference/expected.cpp
  reference/grids.cpp
  reference/morphology.cpp
  reference/opencv_bytes.cpp
  reference/pad.cpp
  reference/preprocess.cpp
  reference/preprocess_frames.cpp
  reference/preprocess_geometry.cpp
  reference/resize.cpp
  reference/resize_axis.cpp
  reference/sampler.cpp
  support/call.cpp
  support/call_library.cpp
  support/compare.cpp
  support/crash_note.cpp
  support/guarded_memory.cpp
  support/guarded_tensor.cpp
  support/operation.cpp
  support/placement.cpp
  support/rig.cpp
  support/separate_steps.cpp
  support/text.cpp
  support/trial.cpp)
target_include_directories(halops_test_support PUBLIC .)
target_link_libraries(halops_test_support PUBLIC halops_internal PRIVATE Halide::Runtime)
# The references loop over millions of elements in any build type, and must round each step as written.
target_compile_options(halops_test_support PRIVATE -O2 -ffp-contract=off)

# Assertions are slow to optimize, and gain nothing from it.
add_library(halops_test_cases INTERFACE)
target_link_libraries(halops_test_cases INTERFACE halops_test_support GTest::gtest_main)
target_compile_options(halops_test_cases INTERFACE -O0)

add_library(halops_operator_tests OBJECT operators_test.cpp)
target_link_libraries(halops_operator_tests PUBLIC halops_test_cases)

function(add_target_test name executable target)
  set(filter */${target})
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    # Emulated, the references take many minutes over a large call for each kernel.
    set(slow *.EveryKernelRunsOverManyTiles/${target})
    add_test(NAME ${name}_slow COMMAND ${executable} --gtest_filter=${slow})
    string(APPEND filter -${slow})
  endif()
  add_test(NAME ${name} COMMAND ${executable} --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "cannot run here")
endfunction()

add_executable(operators_test)
target_link_libraries(operators_test PRIVATE halops_operator_tests halops_test_support halops_unsealed)
foreach(target IN LISTS HALOPS_ISAS)
  add_target_test(operators_${target} operators_test ${target})
endforeach()

if(TARGET halops_wide)
  add_executable(wide_operators_test)
  target_link_libraries(wide_operators_test PRIVATE halops_operator_tests halops_test_support halops_wide)
  add_target_test(operators_avx512_schedules_on_avx2 wide_operators_test avx2)
endif()

add_executable(api_test c99_caller.c api_test.cpp choices_test.cpp preprocess_test.cpp recent_plans_test.cpp sampling_test.cpp
               refusals_test.cpp)
target_link_libraries(api_test PRIVATE halops_test_cases halops_test_support halops_unsealed Halide::Runtime)
set_target_properties(api_test PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
set_source_files_properties(c99_caller.c PROPERTIES COMPILE_OPTIONS -pedantic-errors)
add_test(NAME api COMMAND api_test)

add_executable(contracts_test contracts_test.cpp)
target_include_directories(contracts_test PRIVATE "${HALOPS_GENERATED_DIR}/halops_unsealed")
target_link_libraries(contracts_test PRIVATE halops_test_cases halops_unsealed Halide::Runtime)
set_target_properties(contracts_test PROPERTIES ENABLE_EXPORTS ON) # It finds each kernel's metadata by name.
add_test(NAME contracts COMMAND contracts_test)

add_test(NAME taught_instructions
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/taught-instructions" "${CMAKE_OBJDUMP}" "${HALOPS_GENERATED_DIR}" ${HALOPS_ISAS})

if(cuda IN_LIST HALOPS_ISAS)
  add_subdirectory(cuda)
endif()

# This links no kernel, which is half of what it tests.
add_executable(shapes_test mappings_test.cpp shapes_test.cpp)
target_link_libraries(shapes_test PRIVATE halops_test_cases halops_shapes_unsealed)
add_test(NAME shapes COMMAND shapes_test)
