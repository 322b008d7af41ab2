# The project that scripts/package builds. Each variable is the argument of halops_add_package with its name.
cmake_minimum_required(VERSION 3.28)
project(halops_package LANGUAGES C CXX)

add_subdirectory(../.. halops)
halops_add_package(chosen ${FLAGS} TARGETS ${TARGETS} OPERATORS ${OPERATORS} TYPES ${TYPES} FIXED ${FIXED})
halops_install_package(chosen)
