# A library here is sealed (cmake/Seal.cmake) unless its name says otherwise. The command line, the Python module
# and the tests link the unsealed ones, for the attribute tables and other internals.

add_library(halops_glue_settings INTERFACE)
target_link_libraries(halops_glue_settings INTERFACE halops_internal Halide::Runtime)
target_compile_features(halops_glue_settings INTERFACE cxx_std_17)
target_compile_options(halops_glue_settings INTERFACE
  # Tap tables repeat each framework's arithmetic to the bit, so nothing may be fused.
  -ffp-contract=off
  # Sealing drops unused sections from machine code, and can make only plain symbols local.
  -ffunction-sections -fdata-sections -fno-lto -fvisibility=default -fno-semantic-interposition
  $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)

function(halops_add_glue name type optimization)
  add_library(${name} ${type} EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE $<COMPILE_ONLY:halops_glue_settings>)
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:${optimization}>")
endfunction()

set(small -Os -fno-asynchronous-unwind-tables)

# ---- Shape queries, which link without the kernels and without Halide's runtime ----

foreach(formula resize sample window pad depth_to_space space_to_depth preprocess)
  halops_compile_pipeline(formulas halops_${formula}_formula ${HALOPS_BASELINE}-no_asserts-strict_float
                          shapes ${formula}_shape)
endforeach()

file(GLOB query_sources CONFIGURE_DEPENDS shapes/*.cpp)
halops_add_glue(halops_shapes_unsealed STATIC "${small}" ${query_sources} ${formulas})
target_include_directories(halops_shapes_unsealed PUBLIC include)
target_include_directories(halops_shapes_unsealed SYSTEM PRIVATE "${HALOPS_GENERATED_DIR}")
target_link_libraries(halops_shapes_unsealed INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

halops_declared_functions(queries shapes.h)
halops_seal(sealed_queries shapes FROM halops_shapes_unsealed SYMBOLS ${queries})
halops_add_sealed_library(halops_shapes STATIC ${sealed_queries})
set_target_properties(halops_shapes PROPERTIES EXPORT_NAME shapes ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_library(halops::shapes ALIAS halops_shapes)

# ---- Glue, which every package shares ----

file(GLOB glue_sources CONFIGURE_DEPENDS execution/*.cpp operators/*.cpp plan/*.cpp)
list(FILTER glue_sources EXCLUDE REGEX "built_kernels\\.cpp$")
foreach(name call_key cuda_driver mirror plan_cache)
  list(APPEND glue_sources devices/${name}.cpp)
endforeach()
foreach(isa IN LISTS HALOPS_CPU_ISAS)
  halops_read_isa(${isa})
  if(EXTERN IN_LIST kinds)
    list(APPEND glue_sources ../generators/externs/shuffle_bytes.cpp)
  endif()
endforeach()
halops_add_glue(halops_glue OBJECT -O2 ${glue_sources})
# For packages that are to be small.
halops_add_glue(halops_small_glue OBJECT "${small}" ${glue_sources})
target_compile_definitions(halops_small_glue PRIVATE HALOPS_CPU_ONLY)
set_target_properties(halops_small_glue PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Or each file is linted twice.

foreach(part halops_shapes_unsealed halops_glue halops_small_glue)
  target_precompile_headers(${part} PRIVATE <algorithm> <array> <cmath> <functional> <memory> <optional>
                            <stdexcept> <string> <variant> <vector>)
endforeach()

# A library has one kind of device.
foreach(device none cuda opencl)
  halops_add_glue(halops_device_${device} OBJECT -O2 devices/${device}.cpp)
endforeach()
set(device ${HALOPS_ISAS})
list(FILTER device INCLUDE REGEX "cuda|opencl")
if(NOT device)
  set(device none)
endif()

# ---- The whole library ----

# The first ISA has the general kernels.
set(other_isas ${HALOPS_ISAS})
list(POP_FRONT other_isas first_isa)
halops_compile_variants(common_objects common_rows ${first_isa})
halops_compile_runtime(runtime ${device})
add_custom_target(halops_common_kernels DEPENDS ${common_objects} ${runtime})

# An unsealed library with the kernels of the first ISA and of these. Sets `objects` to all of those.
function(halops_add_library_for name)
  set(objects ${common_objects})
  set(rows ${common_rows})
  foreach(isa IN LISTS ARGN)
    halops_compile_variants(objects rows ${isa})
  endforeach()
  get_property(operators GLOBAL PROPERTY HALOPS_OPERATORS)
  halops_add_unsealed_library(${name} GLUE halops_glue DEVICE ${device} OBJECTS ${objects} ${runtime} ROWS ${rows}
                              OPERATORS ${operators} TYPES ${HALOPS_TYPES})
  add_dependencies(${name} halops_common_kernels)
  if(device STREQUAL "opencl")
    find_package(OpenCL REQUIRED)
    target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
  endif()
  return(PROPAGATE objects)
endfunction()

halops_add_library_for(halops_unsealed ${other_isas})
halops_publish(halops FOLDER "${PROJECT_BINARY_DIR}" PIPELINES ${objects})
add_library(halops::halops ALIAS halops)

# Where AVX-512 cannot run, the tests run its schedules compiled for AVX2.
if(HALOPS_BUILD_TESTS AND avx512 IN_LIST HALOPS_ISAS)
  include(CheckSourceRuns)
  check_source_runs(CXX "int main() { return !__builtin_cpu_supports(\"avx512bw\"); }" HALOPS_HOST_HAS_AVX512)
  if(HALOPS_TEST_WIDE_SCHEDULES OR NOT HALOPS_HOST_HAS_AVX512)
    halops_add_library_for(halops_wide avx512_on_avx2)
  endif()
endif()
