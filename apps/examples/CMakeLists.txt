# The examples are projects of their own, built against an installed halops. This only gives the linter compile
# commands for them, and for the test that is built with one of them.

# Stand-ins for the headers that their generators write, which would take the linter a minute to build.
foreach(pipeline fused_tail to_picture inverted_thumbnail rearranged)
  file(CONFIGURE OUTPUT ${pipeline}.h CONTENT "template <typename... Arguments> int ${pipeline}(Arguments&&...);\n")
endforeach()

set(composition ../../tests/package/consumer/composition)
add_library(halops_examples OBJECT EXCLUDE_FROM_ALL
  classify/main.cpp superres/generators.cpp superres/main.cpp ${composition}/generators.cpp ${composition}/main.cpp)
target_link_libraries(halops_examples PRIVATE halops::algorithms)
target_compile_options(halops_examples PRIVATE -Wall -Wextra)
target_include_directories(halops_examples SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" ${vips_INCLUDE_DIRS})
