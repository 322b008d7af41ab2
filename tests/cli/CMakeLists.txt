find_package(GTest REQUIRED)

add_executable(halops_cli_tests
  bench_test.cpp
  command_test.cpp
  elements_test.cpp
  flags_test.cpp
  inputs_test.cpp
  npy_test.cpp
  output_test.cpp
  picture_test.cpp
  session.cpp)
target_link_libraries(halops_cli_tests PRIVATE halops_cli_core GTest::gmock GTest::gtest_main)
target_compile_definitions(halops_cli_tests PRIVATE
  HALOPS_CLI_FOLDER="$<TARGET_FILE_DIR:halops_cli>"
  HALOPS_PICTURES="${CMAKE_CURRENT_SOURCE_DIR}/pictures"
  HALOPS_PHOTO="${CMAKE_CURRENT_SOURCE_DIR}/../../docs/images/cat.png")
add_dependencies(halops_cli_tests halops_cli)

add_test(NAME cli COMMAND halops_cli_tests --gtest_brief=1)
