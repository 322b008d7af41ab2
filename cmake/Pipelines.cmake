# Compiles generators' pipelines to object files, and gathers them into libraries.

set(HALOPS_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${HALOPS_GENERATED_DIR}")
if(HALOPS_KERNELS_FROM AND NOT IS_DIRECTORY "${HALOPS_KERNELS_FROM}")
  message(FATAL_ERROR "${HALOPS_KERNELS_FROM} is missing: HALOPS_KERNELS_FROM needs a finished build of these sources")
endif()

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

# After halops_read_isa: reads a kernel's row, and sets `tuned`, `wide`, `halide_target` and `recipe`, which is its
# family, its form and the generator's parameters.
macro(halops_read_recipe name kind)
  halops_read_row(${name})
  set(tuned true)
  if("${kind}" MATCHES "GENERAL$")
    set(tuned false)
  endif()
  set(wide false)
  set(halide_target ${isa_target})
  if(row_WIDE OR NOT tuned)
    set(wide true)
    string(APPEND halide_target "-large_buffers")
  endif()
  set(recipe ${row_FAMILY} ${row_FORM} ${row_PARAMETERS} vector_bytes=${vector_bytes})
endmacro()

# Appends to `text` a line for each kernel of an ISA, for the fixer and the lab:
# NAME TARGET TUNED WIDE FAMILY FORM PARAMETER=VALUE...
function(halops_append_recipes text isa)
  halops_read_isa(${isa})
  set(listed)
  foreach(kind IN LISTS kinds)
    get_property(names GLOBAL PROPERTY HALOPS_${kind}_KERNELS)
    list(REMOVE_ITEM names ${listed})
    list(APPEND listed ${names})
    foreach(name IN LISTS names)
      halops_read_recipe(${name} ${kind})
      string(JOIN " " line ${name} ${serves} ${tuned} ${wide} ${recipe})
      string(APPEND ${text} "${line}\n")
    endforeach()
  endforeach()
  return(PROPAGATE ${text})
endfunction()

# Sets the list `arguments_list` to what HALOPS_AUTOSCHEDULED asks of one variant's generator, or to nothing.
function(halops_autoscheduler_arguments arguments_list name isa)
  set(${arguments_list})
  foreach(entry IN LISTS HALOPS_AUTOSCHEDULED)
    separate_arguments(words UNIX_COMMAND "${entry}")
    list(POP_FRONT words variant variant_isa estimates scheduler)
    get_property(recipe GLOBAL PROPERTY HALOPS_ROW_${variant}_FORM)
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

# halops_compile_kernels(<objects_list> <rows_list> <isa> <kind> <names...>)
# Compiles these kernels for one ISA, and appends to both lists. One that is there already is left alone.
function(halops_compile_kernels objects_list rows_list isa kind)
  halops_read_isa(${isa})
  foreach(name IN LISTS ARGN)
    set(function halops_${name}_${isa})
    if("${HALOPS_GENERATED_DIR}/${function}${CMAKE_CXX_OUTPUT_EXTENSION}" IN_LIST ${objects_list})
      continue()
    endif()
    halops_read_recipe(${name} ${kind})
    halops_compile_pipeline(${objects_list} ${function} ${halide_target} ${recipe})
    string(JOIN ", " row ${row_FORM} ${name} ${serves} ${tuned} ${vector_bytes} ${wide} ${function}_argv ${row_VARIANT})
    set(row "HALOPS_KERNEL(${row})")
    halops_autoscheduler_arguments(automatic ${name} ${isa})
    if(automatic)
      halops_compile_pipeline(${objects_list} ${function}_auto ${halide_target} ${recipe} ${automatic})
      string(REPLACE "_argv," "_either," row "${row} HALOPS_EITHER(${function})")
    endif()
    list(APPEND ${rows_list} "${row}")
  endforeach()
  return(PROPAGATE ${objects_list} ${rows_list})
endfunction()

# Sets `objects_list` to the objects of the layers above the queries, built to be fast or small.
function(halops_glue_objects objects_list flavour)
  set(${objects_list} tables execution operators api)
  list(TRANSFORM ${objects_list} REPLACE ".+" "$<TARGET_OBJECTS:halops_\\0_${flavour}>")
  return(PROPAGATE ${objects_list})
endfunction()

# halops_add_unsealed_library(NAME GLUE <fast or small> DEVICE <cuda, opencl or none> OBJECTS <generated files...>
#                             ROWS <their kernels...> OPERATORS <names...> TYPES <names...>)
# A static library of the glue and these kernels, in which every symbol is visible.
function(halops_add_unsealed_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GLUE;DEVICE" "OBJECTS;ROWS;OPERATORS;TYPES")
  halops_write_contents("${HALOPS_GENERATED_DIR}/${name}" "${arg_ROWS}" "${arg_OPERATORS}" "${arg_TYPES}")
  halops_glue_objects(layers ${arg_GLUE})
  add_library(${name} STATIC "${halops_SOURCE_DIR}/runtime_glue/api/package.cpp" ${arg_OBJECTS}
              ${layers} $<TARGET_OBJECTS:halops_device_${arg_DEVICE}>)
  target_include_directories(${name} PRIVATE "${HALOPS_GENERATED_DIR}/${name}")
  target_link_libraries(${name} PUBLIC halops_shapes_unsealed PRIVATE $<COMPILE_ONLY:halops_glue_settings> $<COMPILE_ONLY:halops_layer_api>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON EXCLUDE_FROM_ALL ON)
endfunction()
