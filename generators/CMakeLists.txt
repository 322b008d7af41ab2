# One program for each family of operators, so that a change regenerates only that family's kernels.

# Halide.h takes most of the time of each file, so it is compiled once. Nothing here is worth optimizing.
file(GLOB common CONFIGURE_DEPENDS kernels/common/*.cpp)
add_library(halops_generator_base STATIC ${common} algorithms/convert.cpp ../schedules/cpu/loops.cpp
            ../schedules/arm/instructions.cpp ../schedules/cuda/threads.cpp ../schedules/cuda/unsigned_division.cpp)
target_link_libraries(halops_generator_base PUBLIC halops_layer_kernels Halide::Halide)
target_compile_options(halops_generator_base PUBLIC -O0 -fPIC)
target_precompile_headers(halops_generator_base PRIVATE <Halide.h>)
# Or libHalide would call our unoptimized copies of its inline functions, and take a tenth longer.
target_link_options(halops_generator_base INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

# What a build with HALOPS_GENERATORS_FROM takes from this one: the programs, and the headers of Halide's runtime.
add_custom_target(halops_generators)
set(exports "${CMAKE_CURRENT_BINARY_DIR}/Programs.cmake")
file(GENERATE OUTPUT Generators.cmake CONTENT "include(\"${exports}\")
if(NOT TARGET Halide::Runtime)
  add_library(Halide::Runtime INTERFACE IMPORTED)
  target_include_directories(Halide::Runtime INTERFACE \"$<TARGET_PROPERTY:Halide::Runtime,INTERFACE_INCLUDE_DIRECTORIES>\")
endif()
")
file(REMOVE "${exports}")

# It sees only its own layer and those below.
function(halops_add_generator_library library layer)
  add_library(${library} STATIC ${ARGN})
  target_link_libraries(${library} PRIVATE halops_layer_${layer} Halide::Halide $<LINK_ONLY:halops_generator_base>)
  target_compile_options(${library} PRIVATE -O0 -fPIC)
  target_precompile_headers(${library} REUSE_FROM halops_generator_base)
endfunction()

# The algorithms and the schedules of a family.
function(halops_add_stages family)
  add_library(halops_${family}_stages INTERFACE)
  set(algorithms ${ARGN})
  list(TRANSFORM algorithms REPLACE ".+" "algorithms/\\0.cpp")
  file(GLOB schedules CONFIGURE_DEPENDS ../schedules/*/${family}.cpp ../schedules/*/${family}_*.cpp)
  foreach(layer schedules algorithms)
    if(NOT ${layer})
      continue()
    endif()
    halops_add_generator_library(halops_${family}_${layer} ${layer} ${${layer}})
    target_link_libraries(halops_${family}_stages INTERFACE halops_${family}_${layer})
  endforeach()
endfunction()

halops_add_stages(shapes shapes shape_formula)
halops_add_stages(moves moves look_up)
halops_add_stages(staging rgba)
halops_add_stages(resize resize terms narrowing)
halops_add_stages(sample sample)
halops_add_stages(morphology morphology)
halops_add_stages(preprocess preprocess)
target_link_libraries(halops_resize_algorithms PRIVATE halops_staging_algorithms halops_moves_algorithms)
target_link_libraries(halops_resize_schedules PRIVATE halops_resize_algorithms)
target_sources(halops_resize_schedules PRIVATE ../schedules/cpu/strips.cpp)

# The lowering passes that families share.
set(passes branches instructions interleave transpose unswitch)
list(TRANSFORM passes REPLACE ".+" "../schedules/cpu/\\0.cpp")
halops_add_generator_library(halops_passes schedules ${passes})
foreach(family moves resize sample morphology)
  target_link_libraries(halops_${family}_schedules PRIVATE halops_passes)
endforeach()
target_link_libraries(halops_preprocess_stages INTERFACE halops_resize_algorithms halops_resize_schedules
                      halops_staging_schedules)

foreach(family IN LISTS HALOPS_FAMILIES ITEMS shapes)
  set(program halops_${family}_generator)
  file(GLOB sources CONFIGURE_DEPENDS kernels/${family}/*.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE halops_${family}_stages halops_generator_base Halide::Generator)
  target_precompile_headers(${program} REUSE_FROM halops_generator_base)
  set_target_properties(${program} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  add_dependencies(halops_generators ${program})
  export(TARGETS ${program} APPEND FILE "${exports}")
endforeach()
