find_package(CLI11 2.1 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(vips REQUIRED vips>=8.13 libjpeg)

# Everything but the argument parser, so that the tests can link it.
add_library(halops_cli_core STATIC
  commands/bench.cpp
  commands/preview.cpp
  commands/queries.cpp
  commands/race.cpp
  commands/run.cpp
  files/input_file.cpp
  files/npy.cpp
  files/output_file.cpp
  files/picture.cpp
  files/picture_checks.cpp
  files/tensor_file.cpp
  flags.cpp
  inputs/convert.cpp
  inputs/elements.cpp
  inputs/frame.cpp
  inputs/inputs.cpp
  inputs/stand_ins.cpp
  inputs/synthetic.cpp
  operators.cpp
  placement.cpp
  size_limits.cpp
  text.cpp)
target_include_directories(halops_cli_core PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
# Only the headers: the libraries are opened when a picture needs them.
# The host's serve a cross-build too, if the folder of the host's C library comes last. It has libjpeg's jconfig.h.
set(host_folder "^/usr/include/[^/]+-linux-gnu$")
set(last_folders ${vips_INCLUDE_DIRS})
list(FILTER last_folders INCLUDE REGEX "${host_folder}")
list(FILTER vips_INCLUDE_DIRS EXCLUDE REGEX "${host_folder}")
list(TRANSFORM last_folders PREPEND -idirafter)
set_source_files_properties(files/picture_checks.cpp PROPERTIES COMPILE_OPTIONS "${last_folders}")
target_include_directories(halops_cli_core SYSTEM PRIVATE ${vips_INCLUDE_DIRS})
target_precompile_headers(halops_cli_core PRIVATE <algorithm> <cmath> <filesystem> <functional> <iostream> <memory>
                          <sstream> <string> <vector>)
target_link_libraries(halops_cli_core PUBLIC halops_unsealed halops_internal PRIVATE Halide::Runtime ${CMAKE_DL_LIBS})

add_executable(halops_cli command_line.cpp main.cpp)
target_link_libraries(halops_cli PRIVATE halops_cli_core CLI11::CLI11)
set_target_properties(halops_cli PROPERTIES OUTPUT_NAME halops RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Parsing a few words needs no speed, and CLI11 compiles in less than half the time.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
