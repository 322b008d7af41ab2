# One program for each family of operators, so that a change regenerates only that family's kernels.

# Halide.h takes most of the time of each file, so it is compiled once. Nothing here is worth optimizing.
add_library(halops_generator_base STATIC kernel_generator.cpp unscheduled.cpp algorithms/convert.cpp ../schedules/cpu/loops.cpp
            ../schedules/arm/instructions.cpp ../schedules/cuda/threads.cpp ../schedules/cuda/unsigned_division.cpp)
target_link_libraries(halops_generator_base PUBLIC halops_internal Halide::Halide)
target_compile_options(halops_generator_base PUBLIC -O0 -fPIC)
target_precompile_headers(halops_generator_base PRIVATE <Halide.h>)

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

function(halops_add_generator family)
  set(program halops_${family}_generator)
  add_executable(${program} ${family}.cpp ${ARGN})
  target_link_libraries(${program} PRIVATE halops_generator_base Halide::Generator)
  target_precompile_headers(${program} REUSE_FROM halops_generator_base)
  set_target_properties(${program} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  add_dependencies(halops_generators ${program})
  export(TARGETS ${program} APPEND FILE "${exports}")
endfunction()

halops_add_generator(shapes algorithms/shapes.cpp algorithms/shape_formula.cpp)
foreach(family moves resize sample morphology preprocess)
  file(GLOB schedules CONFIGURE_DEPENDS ../schedules/*/${family}.cpp ../schedules/*/${family}_tuned.cpp)
  add_library(halops_${family}_stages STATIC algorithms/${family}.cpp ${schedules})
  target_link_libraries(halops_${family}_stages PUBLIC halops_generator_base)
  target_precompile_headers(halops_${family}_stages REUSE_FROM halops_generator_base)
  halops_add_generator(${family})
  target_link_libraries(halops_${family}_generator PRIVATE halops_${family}_stages)
endforeach()
target_sources(halops_resize_stages PRIVATE row_passes.cpp algorithms/rgba.cpp ../schedules/cpu/strips.cpp
               ../schedules/cpu/transpose.cpp)
target_link_libraries(halops_preprocess_stages PUBLIC halops_resize_stages halops_moves_stages)
target_sources(halops_preprocess_generator PRIVATE preprocess_rows.cpp)
target_sources(halops_morphology_generator PRIVATE morphology_flat.cpp)
target_sources(halops_resize_generator PRIVATE resize_gpu.cpp)
