# Compiles generators' pipelines to object files, and gathers them into libraries.

set(HALOPS_GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${HALOPS_GENERATED_DIR}")

# halops_variant(NAME <kind> <generator program> <generator> [parameter=value...])
# It is built for each ISA that takes its kind. A GENERAL variant has 64-bit indices; all others are tuned.
function(halops_variant name kind)
  set_property(GLOBAL APPEND PROPERTY HALOPS_${kind}_VARIANTS ${name})
  set_property(GLOBAL PROPERTY HALOPS_VARIANT_${name} ${ARGN})
endfunction()

# halops_generate(NAME FILES <what it writes...> COMMAND <generator program> <its arguments...>)
# With HALOPS_KERNELS_FROM, the files are copied from there instead.
function(halops_generate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;COMMAND")
  list(TRANSFORM arg_FILES PREPEND "${HALOPS_GENERATED_DIR}/" OUTPUT_VARIABLE outputs)
  if(HALOPS_KERNELS_FROM)
    list(TRANSFORM arg_FILES PREPEND "${HALOPS_KERNELS_FROM}/" OUTPUT_VARIABLE inputs)
    foreach(input IN LISTS inputs)
      if(NOT EXISTS "${input}")
        message(FATAL_ERROR "${input} is missing: HALOPS_KERNELS_FROM needs a finished build of these sources")
      endif()
    endforeach()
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

# Appends Halide's runtime to the list `objects_list`.
function(halops_compile_runtime objects_list)
  set(devices ${HALOPS_ISAS})
  list(FILTER devices INCLUDE REGEX "cuda|opencl")
  string(JOIN "-" halide_target ${HALOPS_BASELINE} ${devices})
  set(object halops_runtime${CMAKE_CXX_OUTPUT_EXTENSION})
  halops_generate(
    "Halide's runtime"
    FILES ${object}
    COMMAND halops_shapes_generator -r halops_runtime -e object -o "${HALOPS_GENERATED_DIR}"
            target=${halide_target})
  set(${objects_list} ${${objects_list}} "${HALOPS_GENERATED_DIR}/${object}" PARENT_SCOPE)
endfunction()

# Compiles every variant that one ISA takes. Appends to the lists `objects_list` and `rows_list`.
function(halops_compile_variants objects_list rows_list isa)
  get_property(kinds GLOBAL PROPERTY HALOPS_ISA_${isa})
  if(NOT kinds)
    message(FATAL_ERROR "${isa} is no ISA: see cmake/Targets.cmake")
  endif()
  list(POP_FRONT kinds serves vector_bytes isa_target)
  foreach(kind IN LISTS kinds)
    set(tuned true)
    set(halide_target ${isa_target})
    if(kind STREQUAL "GENERAL")
      set(tuned false)
      string(APPEND halide_target "-large_buffers")
    endif()
    get_property(names GLOBAL PROPERTY HALOPS_${kind}_VARIANTS)
    foreach(name IN LISTS names)
      get_property(recipe GLOBAL PROPERTY HALOPS_VARIANT_${name})
      set(function halops_${name}_${isa})
      halops_compile_pipeline(${objects_list} ${function} ${halide_target} ${recipe} vector_bytes=${vector_bytes})
      list(APPEND ${rows_list} "HALOPS_KERNEL(${name}, ${serves}, ${tuned}, ${vector_bytes}, ${function}_argv)")
    endforeach()
  endforeach()
  return(PROPAGATE ${objects_list} ${rows_list})
endfunction()

# halops_add_library(NAME OBJECTS <generated objects...> ROWS <their kernels...>)
# A static library of the glue, the shape queries and these kernels.
function(halops_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;ROWS")
  list(JOIN arg_ROWS "\n" rows)
  file(CONFIGURE OUTPUT "${HALOPS_GENERATED_DIR}/${name}/kernel_list.inc" CONTENT "${rows}\n")
  add_library(${name} STATIC "${PROJECT_SOURCE_DIR}/runtime_glue/execution/built_kernels.cpp" ${arg_OBJECTS}
              $<TARGET_OBJECTS:halops_glue> $<TARGET_OBJECTS:halops_queries>)
  target_include_directories(${name} PUBLIC "${PROJECT_SOURCE_DIR}/runtime_glue/include"
                             PRIVATE "${HALOPS_GENERATED_DIR}/${name}")
  target_link_libraries(${name} PRIVATE $<COMPILE_ONLY:halops_internal> $<COMPILE_ONLY:Halide::Runtime>
                        Threads::Threads ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()
