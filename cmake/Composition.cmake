# Offers the algorithms and their tables to other projects' generators. docs/composition.md is the manual.

include("${CMAKE_CURRENT_LIST_DIR}/SourceLibraries.cmake")

# Copies a folder's headers to include/halops/PART and its sources to sources/. The copies include each other as
# halops/..., which keeps names as common as plan/ off a user's include path.
function(halops_stage_sources folder part stage)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.h" "${folder}/*.cpp")
  # The shape formulas are public as halops::shapes.
  list(FILTER names EXCLUDE REGEX "^shape")
  file(GLOB stale "${stage}/include/halops/${part}/*" "${stage}/sources/${part}/*")
  foreach(name IN LISTS names)
    set(copy "${stage}/sources/${part}/${name}")
    if(name MATCHES "\\.h$")
      set(copy "${stage}/include/halops/${part}/${name}")
    endif()
    file(READ "${folder}/${name}" text)
    string(REPLACE "#include \"algorithms/" "#include \"halops/algorithms/" text "${text}")
    string(REPLACE "#include \"tables/" "#include \"halops/plan/" text "${text}")
    file(CONFIGURE OUTPUT "${copy}" CONTENT "@text@" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${name}")
    list(REMOVE_ITEM stale "${copy}")
  endforeach()
  if(stale)
    file(REMOVE ${stale})
  endif()
endfunction()

block()
  set(stage "${PROJECT_BINARY_DIR}/composition")
  halops_stage_sources("${PROJECT_SOURCE_DIR}/generators/algorithms" algorithms "${stage}")
  halops_stage_sources("${PROJECT_SOURCE_DIR}/runtime_glue/tables" plan "${stage}")
  set(includes "${stage}/include" "${PROJECT_SOURCE_DIR}/runtime_glue/include")
  halops_add_tables("${includes}" "${stage}/sources")
  # A cross-build has no Halide.
  if(TARGET Halide::Halide)
    halops_add_algorithms("${includes}" "${stage}/sources")
  endif()
endblock()
