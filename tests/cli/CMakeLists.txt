set(cli_folder "$<TARGET_FILE_DIR:halops_cli>")
set(filter "*")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  # The tests type at the host's shell, which needs a `halops` that it can start.
  set(cli_folder "${PROJECT_BINARY_DIR}/emulated")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT "${cli_folder}/halops" CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:halops_cli>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  # These need the target's libvips or its ldd.
  set(filter "-Pictures*:*.EveryExampleInTheHelpWorks:Bench.PrintsOneLineOfFields:*.LinksNeitherHalideNorLlvm")
endif()

add_executable(halops_cli_tests
  bench_test.cpp
  command_test.cpp
  elements_test.cpp
  flags_test.cpp
  inputs_test.cpp
  npy_test.cpp
  output_test.cpp
  picture_test.cpp
  preprocess_test.cpp
  session.cpp)
target_link_libraries(halops_cli_tests PRIVATE halops_cli_core GTest::gmock GTest::gtest_main)
target_compile_definitions(halops_cli_tests PRIVATE
  HALOPS_CLI_FOLDER="${cli_folder}"
  HALOPS_PICTURES="${CMAKE_CURRENT_SOURCE_DIR}/pictures"
  HALOPS_PHOTO="${CMAKE_CURRENT_SOURCE_DIR}/../../docs/images/cat.png")
# Assertions are slow to optimize, and gain nothing from it.
target_compile_options(halops_cli_tests PRIVATE -O0)
add_dependencies(halops_cli_tests halops_cli)

add_test(NAME cli COMMAND halops_cli_tests --gtest_brief=1 --gtest_filter=${filter})
