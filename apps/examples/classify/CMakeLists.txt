# Classifies a photograph with halops and ONNX Runtime. docs/classify.md says how to build it.
cmake_minimum_required(VERSION 3.18)
project(classify LANGUAGES CXX)

find_package(halops 0.2 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp)
# By its files, since conda-forge's CMake package names a folder that does not hold the headers.
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)

add_executable(classify main.cpp model.cpp)
target_compile_features(classify PRIVATE cxx_std_17)
target_include_directories(classify SYSTEM PRIVATE "${ONNXRUNTIME_INCLUDE_DIR}")
target_link_libraries(classify PRIVATE halops::halops PkgConfig::vips "${ONNXRUNTIME_LIBRARY}")
# conda-forge's build needs the newer libstdc++ that lies beside it.
get_filename_component(onnxruntime_folder "${ONNXRUNTIME_LIBRARY}" DIRECTORY)
target_link_directories(classify PRIVATE "${onnxruntime_folder}")
