# halops::tables and halops::algorithms, both here and in an installed package.
#
# Their user compiles them: algorithms run where the generators do, with the user's own Halide, whatever machine
# the package is for. `includes` is the folder above halops/, and `sources` has plan/ and algorithms/.

function(halops_add_source_library name includes folder)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(halops_${name} STATIC EXCLUDE_FROM_ALL ${files})
  add_library(halops::${name} ALIAS halops_${name})
  target_include_directories(halops_${name} SYSTEM PUBLIC ${includes})
  target_compile_features(halops_${name} PUBLIC cxx_std_17)
  set_target_properties(halops_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
                                                  EXPORT_COMPILE_COMMANDS OFF)
endfunction()

function(halops_add_tables includes sources)
  if(NOT TARGET halops::tables)
    halops_add_source_library(tables "${includes}" "${sources}/plan")
    # Tap tables repeat each framework's arithmetic to the bit, whatever the project's own flags.
    target_compile_options(halops_tables PRIVATE -fno-fast-math -ffp-contract=off)
  endif()
endfunction()

function(halops_add_algorithms includes sources)
  halops_add_tables("${includes}" "${sources}")
  if(NOT TARGET halops::algorithms)
    halops_add_source_library(algorithms "${includes}" "${sources}/algorithms")
    target_link_libraries(halops_algorithms PUBLIC Halide::Halide halops::tables)
    # Halide.h takes most of the time of each file, and nothing here is worth optimizing.
    target_precompile_headers(halops_algorithms PRIVATE <Halide.h>)
    target_compile_options(halops_algorithms PRIVATE -O0)
  endif()
endfunction()
