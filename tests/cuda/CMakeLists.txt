# Named as the driver is, so that the library finds it loaded already.
add_library(halops_recording_driver SHARED recording_driver.cpp)
target_link_libraries(halops_recording_driver PRIVATE halops_internal)
set_target_properties(halops_recording_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)

add_executable(cuda_glue_test glue_test.cpp)
target_link_libraries(cuda_glue_test PRIVATE halops_test_cases halops_test_support halops_unsealed halops_recording_driver)
add_test(NAME cuda_glue COMMAND cuda_glue_test)
