# The fixer plans one call at build time, and compiles its kernels for exactly that call.

# It reads a call as the command line does, but needs none of that program's libraries.
set(cli "${PROJECT_SOURCE_DIR}/apps/cli")
add_library(halops_fixer_words OBJECT "${cli}/flags.cpp" "${cli}/operators.cpp" "${cli}/text.cpp")
set_target_properties(halops_fixer_words PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_library(halops_fixer_parts OBJECT main.cpp planning.cpp wrapper.cpp)
foreach(part halops_fixer_words halops_fixer_parts)
  target_include_directories(${part} PRIVATE "${cli}")
  target_link_libraries(${part} PRIVATE halops_internal Halide::Runtime)
  target_compile_options(${part} PRIVATE -O0)
endforeach()

set(HALOPS_GENERATED_DIR "${CMAKE_CURRENT_BINARY_DIR}")
halops_compile_runtime(runtime none)
halops_glue_objects(layers fast)
add_executable(halops_fixer specialize.cpp ${runtime} $<TARGET_OBJECTS:halops_fixer_words> $<TARGET_OBJECTS:halops_fixer_parts>
               ${layers} $<TARGET_OBJECTS:halops_device_none>)
foreach(family IN LISTS HALOPS_FAMILIES)
  target_sources(halops_fixer PRIVATE $<TARGET_OBJECTS:halops_${family}_generator>)
  target_link_libraries(halops_fixer PRIVATE halops_${family}_stages)
endforeach()
target_link_libraries(halops_fixer PRIVATE halops_generator_base halops_shapes_unsealed)
target_precompile_headers(halops_fixer REUSE_FROM halops_generator_base)
set_target_properties(halops_fixer PROPERTIES POSITION_INDEPENDENT_CODE OFF)
export(TARGETS halops_fixer FILE Fixer.cmake)
