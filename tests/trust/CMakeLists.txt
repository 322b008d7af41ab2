add_executable(trust_test extremes_test.cpp threads_test.cpp)
target_link_libraries(trust_test PRIVATE halops_test_cases halops_test_support halops_unsealed)
add_test(NAME trust COMMAND trust_test)

set(counted_heap -Wl,--wrap=malloc,--wrap=free)
add_executable(allocation_test allocation_test.cpp)
target_link_libraries(allocation_test PRIVATE halops_test_cases halops_test_support halops_unsealed ${counted_heap})
add_test(NAME allocation COMMAND allocation_test)

# A hang is a failure.
set_tests_properties(trust allocation PROPERTIES TIMEOUT 300)

add_executable(huge_test huge_test.cpp)
target_link_libraries(huge_test PRIVATE halops_test_cases halops_test_support halops_unsealed)
add_test(NAME huge COMMAND huge_test)

if(HALOPS_BUILD_CLI)
  add_test(NAME memory_cap COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/memory-cap" $<TARGET_FILE:halops_cli>)
endif()

# What tests/sanitizers/ links again.
file(GENERATE OUTPUT Objects.cmake CONTENT "set(support_library \"$<TARGET_FILE:halops_test_support>\")
set(test_objects \"$<TARGET_OBJECTS:halops_operator_tests>;$<TARGET_OBJECTS:api_test>;$<TARGET_OBJECTS:trust_test>\")
set(allocation_test_objects \"$<TARGET_OBJECTS:allocation_test>\")
set(allocation_test_options ${counted_heap})
")

# That project also builds the fuzzers. This gives the linter their compile commands.
add_library(halops_fuzzers OBJECT EXCLUDE_FROM_ALL fuzz/calls.cpp fuzz/npy.cpp fuzz/shapes.cpp)
target_link_libraries(halops_fuzzers PRIVATE halops_test_support)
target_include_directories(halops_fuzzers PRIVATE ../../apps/cli)
