# Compiles generators' pipelines to object files, and gathers them into libraries.

set(HALOPS_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${HALOPS_GENERATED_DIR}")
if(HALOPS_KERNELS_FROM AND NOT IS_DIRECTORY "${HALOPS_KERNELS_FROM}")
  message(FATAL_ERROR "${HALOPS_KERNELS_FROM} is missing: HALOPS_KERNELS_FROM needs a finished build of these sources")
endif()

# halops_variant(NAME <kind> <generator program> <generator> [parameter=value...])
# It is built for each ISA that takes its kind. A GENERAL variant has 64-bit indices; all others are tuned.
function(halops_variant name kind)
  set_property(GLOBAL APPEND PROPERTY HALOPS_${kind}_VARIANTS ${name})
  set_property(GLOBAL PROPERTY HALOPS_VARIANT_${name} ${ARGN})
endfunction()

# halops_generate(NAME FILES <what it writes...> COMMAND <generator program> <its arguments...>)
# Files that HALOPS_KERNELS_FROM has are copied from there instead.
function(halops_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;COMMAND")
  list(TRANSFORM arg_FILES PREPEND "${HALOPS_GENERATED_DIR}/" OUTPUT_VARIABLE outputs)
  list(GET arg_FILES 0 object)
  if(HALOPS_KERNELS_FROM AND EXISTS "${HALOPS_KERNELS_FROM}/${object}")
    list(TRANSFORM arg_FILES PREPEND "${HALOPS_KERNELS_FROM}/" OUTPUT_VARIABLE inputs)
    set(arg_COMMAND "${CMAKE_COMMAND}" -E copy ${inputs} "${HALOPS_GENERATED_DIR}")
    set(verb Copying)
  else()
    list(GET arg_COMMAND 0 inputs)
    set(verb Generating)
  endif()
  add_custom_command(OUTPUT ${outputs} COMMAND ${arg_COMMAND} DEPENDS ${inputs} COMMENT "${verb} ${name}" VERBATIM)
endfunction()

# Appends the object file of one pipeline to the list `objects_list`. Its header lies beside it.
function(halops_compile_pipeline objects_list function halide_target program generator)
  set(object ${function}${CMAKE_CXX_OUTPUT_EXTENSION})
  halops_generate(
    ${function}
    FILES ${object} ${function}.h
    COMMAND halops_${program}_generator -g ${generator} -f ${function} -e object,c_header
            -o "${HALOPS_GENERATED_DIR}" target=${halide_target}-no_runtime-no_bounds_query ${ARGN})
  set(${objects_list} ${${objects_list}} "${HALOPS_GENERATED_DIR}/${object}" PARENT_SCOPE)
endfunction()

# Appends Halide's runtime to the list `objects_list`. `device` is cuda, opencl or none.
function(halops_compile_runtime objects_list device)
  set(name halops_runtime)
  set(halide_target ${HALOPS_BASELINE}-${device})
  if(device STREQUAL "none")
    set(name halops_cpu_runtime)
    set(halide_target ${HALOPS_BASELINE})
  endif()
  set(object ${name}${CMAKE_CXX_OUTPUT_EXTENSION})
  halops_generate(
    "Halide's runtime"
    FILES ${object}
    COMMAND halops_shapes_generator -r ${name} -e object -o "${HALOPS_GENERATED_DIR}" target=${halide_target})
  set(object "${HALOPS_GENERATED_DIR}/${object}")
  # Its destructors would keep its pool, profiler, tracer and cache in every program, though nothing uses them.
  if(device STREQUAL "none")
    set(lean "${HALOPS_GENERATED_DIR}/halops_lean_runtime${CMAKE_CXX_OUTPUT_EXTENSION}")
    add_custom_command(OUTPUT "${lean}" COMMAND "${CMAKE_OBJCOPY}" --remove-section=.fini_array "${object}" "${lean}"
                       DEPENDS "${object}" VERBATIM)
    set(object "${lean}")
  endif()
  set(${objects_list} ${${objects_list}} "${object}" PARENT_SCOPE)
endfunction()

# Sets `serves`, `vector_bytes`, `isa_target` and `kinds`.
macro(halops_read_isa isa)
  get_property(kinds GLOBAL PROPERTY HALOPS_ISA_${isa})
  if(NOT kinds)
    message(FATAL_ERROR "${isa} is no ISA: see cmake/Targets.cmake")
  endif()
  list(POP_FRONT kinds serves vector_bytes isa_target)
endmacro()

# Sets the list `arguments_list` to what HALOPS_AUTOSCHEDULED asks of one variant's generator, or to nothing.
function(halops_autoscheduler_arguments arguments_list name isa)
  set(${arguments_list})
  foreach(entry IN LISTS HALOPS_AUTOSCHEDULED)
    separate_arguments(words UNIX_COMMAND "${entry}")
    list(POP_FRONT words variant variant_isa estimates scheduler)
    get_property(recipe GLOBAL PROPERTY HALOPS_VARIANT_${variant})
    get_property(cpu_isas GLOBAL PROPERTY HALOPS_CPU_ISAS)
    if(NOT recipe OR NOT variant_isa IN_LIST cpu_isas OR NOT TARGET Halide::${scheduler})
      message(FATAL_ERROR "HALOPS_AUTOSCHEDULED has '${entry}', expected VARIANT CPU_ISA ESTIMATES SCHEDULER "
                          "PARAMETER=VALUE..., in a build that has Halide")
    endif()
    if(variant STREQUAL name AND variant_isa STREQUAL isa)
      list(TRANSFORM words PREPEND autoscheduler.)
      set(${arguments_list} -p $<TARGET_FILE:Halide::${scheduler}> estimates=${estimates} autoscheduler=${scheduler} ${words})
    endif()
  endforeach()
  return(PROPAGATE ${arguments_list})
endfunction()

# halops_compile_variants(<objects_list> <rows_list> <isa> [KINDS <only these...>] [MATCHING <patterns...>])
# Compiles the variants that one ISA takes, and appends to both lists.
function(halops_compile_variants objects_list rows_list isa)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "KINDS;MATCHING")
  halops_read_isa(${isa})
  if(arg_KINDS)
    set(kinds ${arg_KINDS})
  endif()
  foreach(kind IN LISTS kinds)
    set(tuned true)
    set(halide_target ${isa_target})
    if(kind STREQUAL "GENERAL")
      set(tuned false)
      string(APPEND halide_target "-large_buffers")
    endif()
    get_property(names GLOBAL PROPERTY HALOPS_${kind}_VARIANTS)
    if(arg_MATCHING)
      halops_keep_matching(names ${arg_MATCHING})
    endif()
    foreach(name IN LISTS names)
      get_property(recipe GLOBAL PROPERTY HALOPS_VARIANT_${name})
      set(function halops_${name}_${isa})
      halops_compile_pipeline(${objects_list} ${function} ${halide_target} ${recipe} vector_bytes=${vector_bytes})
      set(row "HALOPS_KERNEL(${name}, ${serves}, ${tuned}, ${vector_bytes}, ${function}_argv)")
      halops_autoscheduler_arguments(automatic ${name} ${isa})
      if(automatic)
        halops_compile_pipeline(${objects_list} ${function}_auto ${halide_target} ${recipe}
                                vector_bytes=${vector_bytes} ${automatic})
        string(REPLACE "_argv)" "_either) HALOPS_EITHER(${function})" row "${row}")
      endif()
      list(APPEND ${rows_list} "${row}")
    endforeach()
  endforeach()
  return(PROPAGATE ${objects_list} ${rows_list})
endfunction()

# Keeps the entries of a list that one of the patterns matches whole.
function(halops_keep_matching names_list)
  set(kept)
  foreach(pattern IN LISTS ARGN)
    set(matches ${${names_list}})
    list(FILTER matches INCLUDE REGEX "^(${pattern})$")
    list(APPEND kept ${matches})
  endforeach()
  list(REMOVE_DUPLICATES kept)
  set(${names_list} ${kept} PARENT_SCOPE)
endfunction()

# halops_add_unsealed_library(NAME GLUE <its target> DEVICE <cuda, opencl or none> OBJECTS <generated files...>
#                             ROWS <their kernels...> OPERATORS <names...> TYPES <names...>)
# A static library of the glue and these kernels, in which every symbol is visible.
function(halops_add_unsealed_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GLUE;DEVICE" "OBJECTS;ROWS;OPERATORS;TYPES")
  halops_write_contents("${HALOPS_GENERATED_DIR}/${name}" "${arg_ROWS}" "${arg_OPERATORS}" "${arg_TYPES}")
  add_library(${name} STATIC "${halops_SOURCE_DIR}/runtime_glue/execution/built_kernels.cpp" ${arg_OBJECTS}
              $<TARGET_OBJECTS:${arg_GLUE}> $<TARGET_OBJECTS:halops_device_${arg_DEVICE}>)
  target_include_directories(${name} PRIVATE "${HALOPS_GENERATED_DIR}/${name}")
  target_link_libraries(${name} PUBLIC halops_shapes_unsealed PRIVATE $<COMPILE_ONLY:halops_glue_settings>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON)
endfunction()
