# What find_package(GTest) finds in a cross-build. Debian's libraries are the host's, but it ships the sources.

if(NOT TARGET GTest::gtest)
  set(INSTALL_GTEST OFF)
  set(CMAKE_WARN_DEPRECATED OFF CACHE BOOL "GoogleTest asks for an old CMake")
  add_subdirectory(/usr/src/googletest "${CMAKE_BINARY_DIR}/googletest" EXCLUDE_FROM_ALL SYSTEM)
  foreach(library gtest gtest_main gmock)
    target_compile_options(${library} PRIVATE -O0) # It compiles sooner, and the tests spend no time in it.
    if(NOT TARGET GTest::${library})
      add_library(GTest::${library} ALIAS ${library})
    endif()
  endforeach()
endif()
