# A library here is sealed (cmake/Seal.cmake) unless its name says otherwise. The command line, the Python module
# and the tests link the unsealed ones, for the attribute tables and other internals.

add_library(halops_glue_settings INTERFACE)
target_link_libraries(halops_glue_settings INTERFACE Halide::Runtime)
target_compile_features(halops_glue_settings INTERFACE cxx_std_17)
target_compile_options(halops_glue_settings INTERFACE
  # Tap tables repeat each framework's arithmetic to the bit, so nothing may be fused.
  -ffp-contract=off
  # Sealing drops unused sections from machine code, and can make only plain symbols local.
  -ffunction-sections -fdata-sections -fno-lto -fvisibility=default -fno-semantic-interposition
  $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
# GCC would copy and clear structs with `rep movs`, whose start-up is a tenth of a small call.
add_library(halops_quick_copies INTERFACE)
if(HALOPS_BASELINE MATCHES "^x86")
  target_compile_options(halops_quick_copies INTERFACE $<$<CXX_COMPILER_ID:GNU>:-mstringop-strategy=libcall>)
endif()
target_link_libraries(halops_glue_settings INTERFACE halops_quick_copies)

# The object files of one layer, or of part of one.
function(halops_add_glue name layer optimization)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE $<COMPILE_ONLY:halops_glue_settings> $<COMPILE_ONLY:halops_layer_${layer}>)
  target_compile_options(${name} PRIVATE "$<$<CONFIG:Release>:${optimization}>")
endfunction()

# The standard headers take most of the time of each file, so they are compiled once for each set of flags.
function(halops_share_headers first)
  target_precompile_headers(${first} PRIVATE <algorithm> <array> <cmath> <functional> <memory> <optional>
                            <stdexcept> <string> <variant> <vector>)
  foreach(other IN LISTS ARGN)
    target_precompile_headers(${other} REUSE_FROM ${first})
  endforeach()
endfunction()

set(small -Os -fno-asynchronous-unwind-tables)

# ---- Shape queries, which link without the kernels and without Halide's runtime ----

foreach(formula resize sample window pad depth_to_space space_to_depth preprocess)
  halops_compile_pipeline(formulas halops_${formula}_formula ${HALOPS_BASELINE}-no_asserts-strict_float
                          shapes ${formula}_shape)
endforeach()

add_custom_target(halops_formulas DEPENDS ${formulas})

file(GLOB base_sources CONFIGURE_DEPENDS base/*.cpp)
# Planners spend their time in these.
set(hot_sources ${base_sources})
list(FILTER hot_sources INCLUDE REGEX "/(axes|overlap)\\.cpp$")
list(REMOVE_ITEM base_sources ${hot_sources})
file(GLOB query_sources CONFIGURE_DEPENDS operators/*/descriptor.cpp operators/*/query*.cpp)
halops_add_glue(halops_base base "${small}" ${base_sources})
halops_add_glue(halops_queries operators "${small}" ${query_sources})
halops_add_glue(halops_queries_api api "${small}" api/queries.cpp)
halops_share_headers(halops_base halops_queries halops_queries_api)
target_include_directories(halops_queries SYSTEM PRIVATE "${HALOPS_GENERATED_DIR}")
add_dependencies(halops_queries halops_formulas)

add_library(halops_shapes_unsealed STATIC EXCLUDE_FROM_ALL ${formulas} $<TARGET_OBJECTS:halops_base>
            $<TARGET_OBJECTS:halops_queries> $<TARGET_OBJECTS:halops_queries_api>)
add_dependencies(halops_shapes_unsealed halops_formulas)
target_include_directories(halops_shapes_unsealed PUBLIC include)
target_link_libraries(halops_shapes_unsealed INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

halops_declared_functions(queries shapes.h)
halops_seal(sealed_queries shapes FROM halops_shapes_unsealed SYMBOLS ${queries})
halops_add_sealed_library(halops_shapes STATIC ${sealed_queries})
set_target_properties(halops_shapes PROPERTIES EXPORT_NAME shapes ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_library(halops::shapes ALIAS halops_shapes)

# ---- Glue, which every package shares ----

file(GLOB tables_sources CONFIGURE_DEPENDS tables/*.cpp)
file(GLOB execution_sources CONFIGURE_DEPENDS execution/*.cpp)
list(APPEND execution_sources execution/devices/cuda_driver.cpp execution/devices/mirror.cpp ${hot_sources})
file(GLOB operators_sources CONFIGURE_DEPENDS operators/*/*.cpp)
list(REMOVE_ITEM operators_sources ${query_sources})
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(FILTER api_sources EXCLUDE REGEX "/(package|queries)\\.cpp$")

foreach(layer tables execution operators api)
  halops_add_glue(halops_${layer}_fast ${layer} -O2 ${${layer}_sources})
  # For packages that are to be small.
  halops_add_glue(halops_${layer}_small ${layer} "${small};-DHALOPS_CPU_ONLY" ${${layer}_sources})
  set_target_properties(halops_${layer}_small PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Or each file is linted twice.
endforeach()
foreach(flavour fast small)
  halops_share_headers(halops_tables_${flavour} halops_execution_${flavour} halops_operators_${flavour} halops_api_${flavour})
endforeach()

# A library has one kind of device.
foreach(device none cuda opencl)
  halops_add_glue(halops_device_${device} execution -O2 execution/devices/${device}.cpp)
endforeach()
set(device ${HALOPS_ISAS})
list(FILTER device INCLUDE REGEX "cuda|opencl")
if(NOT device)
  set(device none)
endif()

# ---- The whole library ----

function(halops_compile_isa objects_list rows_list isa)
  halops_read_isa(${isa})
  # Nearly every x86 CPU has AVX2, and the baseline's tuned filters would take a fifth of the build.
  if(isa STREQUAL "x86_64" AND avx2 IN_LIST HALOPS_ISAS AND NOT HALOPS_TUNE_BASELINE)
    list(REMOVE_ITEM kinds TUNED NARROW)
  endif()
  foreach(kind IN LISTS kinds)
    get_property(names GLOBAL PROPERTY HALOPS_${kind}_KERNELS)
    halops_compile_kernels(${objects_list} ${rows_list} ${isa} ${kind} ${names})
  endforeach()
  return(PROPAGATE ${objects_list} ${rows_list})
endfunction()

# The first ISA has the general kernels.
set(other_isas ${HALOPS_ISAS})
list(POP_FRONT other_isas first_isa)
halops_compile_isa(common_objects common_rows ${first_isa})
halops_compile_runtime(runtime ${device})
add_custom_target(halops_common_kernels DEPENDS ${common_objects} ${runtime})

# An unsealed library with the kernels of the first ISA and of these. Sets `objects` to all of those.
function(halops_add_library_for name)
  set(objects ${common_objects})
  set(rows ${common_rows})
  foreach(isa IN LISTS ARGN)
    halops_compile_isa(objects rows ${isa})
  endforeach()
  get_property(operators GLOBAL PROPERTY HALOPS_OPERATORS)
  halops_add_unsealed_library(${name} GLUE fast DEVICE ${device} OBJECTS ${objects} ${runtime} ROWS ${rows}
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
