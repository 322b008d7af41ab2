# ---- Shape queries, which link without the kernels and without Halide's runtime ----

foreach(formula resize sample window pad depth_to_space space_to_depth)
  halops_compile_pipeline(formulas halops_${formula}_formula ${HALOPS_BASELINE}-no_asserts-strict_float
                          shapes ${formula}_shape)
endforeach()
add_custom_target(halops_formulas DEPENDS ${formulas})

file(GLOB query_sources CONFIGURE_DEPENDS shapes/*.cpp)
add_library(halops_queries OBJECT ${query_sources})
add_dependencies(halops_queries halops_formulas)
target_include_directories(halops_queries SYSTEM PRIVATE "${HALOPS_GENERATED_DIR}")

add_library(halops_shapes STATIC $<TARGET_OBJECTS:halops_queries> ${formulas})
add_library(halops::shapes ALIAS halops_shapes)
target_include_directories(halops_shapes PUBLIC include)
set_target_properties(halops_shapes PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# ---- Glue ----

file(GLOB glue_sources CONFIGURE_DEPENDS execution/*.cpp operators/*.cpp plan/*.cpp)
if(avx2 IN_LIST HALOPS_ISAS OR neon IN_LIST HALOPS_ISAS)
  list(APPEND glue_sources ../generators/externs/shuffle_bytes.cpp)
endif()
# A build has one kind of device.
set(device ${HALOPS_ISAS})
list(FILTER device INCLUDE REGEX "cuda|opencl")
if(NOT device)
  set(device none)
endif()
foreach(name ${device} call_key cuda_driver mirror plan_cache)
  list(APPEND glue_sources devices/${name}.cpp)
endforeach()
list(FILTER glue_sources EXCLUDE REGEX "built_kernels\\.cpp$")
add_library(halops_glue OBJECT ${glue_sources})

foreach(part halops_queries halops_glue)
  target_link_libraries(${part} PRIVATE halops_internal Halide::Runtime)
  # Tap tables repeat each framework's arithmetic to the bit, so nothing may be fused.
  target_compile_options(${part} PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O2>)
endforeach()

# ---- Kernels ----

# The first ISA has the general kernels.
set(other_isas ${HALOPS_ISAS})
list(POP_FRONT other_isas first_isa)
halops_compile_runtime(common_objects)
halops_compile_variants(common_objects common_rows ${first_isa})
add_custom_target(halops_common_kernels DEPENDS ${common_objects})

# The library with the kernels of the first ISA and of these.
function(halops_add_library_for name)
  set(objects ${formulas} ${common_objects})
  set(rows ${common_rows})
  foreach(isa IN LISTS ARGN)
    halops_compile_variants(objects rows ${isa})
  endforeach()
  halops_add_library(${name} OBJECTS ${objects} ROWS ${rows})
  add_dependencies(${name} halops_formulas halops_common_kernels)
  if(device STREQUAL "opencl")
    find_package(OpenCL REQUIRED)
    target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
  endif()
endfunction()

halops_add_library_for(halops ${other_isas})
add_library(halops::halops ALIAS halops)

# Where AVX-512 cannot run, the tests run its schedules compiled for AVX2.
if(HALOPS_BUILD_TESTS AND avx512 IN_LIST HALOPS_ISAS)
  include(CheckSourceRuns)
  check_source_runs(CXX "int main() { return !__builtin_cpu_supports(\"avx512bw\"); }" HALOPS_HOST_HAS_AVX512)
  if(HALOPS_TEST_WIDE_SCHEDULES OR NOT HALOPS_HOST_HAS_AVX512)
    halops_add_library_for(halops_wide avx512_on_avx2)
  endif()
endif()
