# The lab's trial program, and what it needs to know of this build.

add_executable(halops_trial trial.cpp)
target_link_libraries(halops_trial PRIVATE halops_cli_core halops_test_support Halide::Runtime ${CMAKE_DL_LIBS})
# A candidate is a shared object that uses this program's copy of Halide's runtime.
set_target_properties(halops_trial PROPERTIES ENABLE_EXPORTS ON)

set(lines "plugins $<TARGET_FILE_DIR:Halide::Adams2019>\n")
foreach(isa x86_64 avx2 avx512 neon cuda)
  halops_read_isa(${isa})
  if(isa STREQUAL "neon")
    string(REPLACE x86-64 arm-64 isa_target ${isa_target})
  endif()
  string(APPEND lines "isa ${isa} ${isa_target}\n")
  halops_append_recipes(lines ${isa})
endforeach()
file(GENERATE OUTPUT recipes.txt CONTENT "${lines}")
