# The one list of kernels: generators/kernels/*/rows.cmake. The build, packages, dispatch, the fixer, the lab and
# the tests all read it.

# In the order of halops_dtype, from 1.
set(HALOPS_TYPES bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    CACHE INTERNAL "")
# A CPU filters these as float32, between a loader and a finisher.
set(HALOPS_STAGED_TYPES int8 uint16 int16 float16 bfloat16)
set(HALOPS_FILTERED_TYPES uint8 float32 float64 ${HALOPS_STAGED_TYPES})
set(HALOPS_GPU_TYPES float32 float16 bfloat16 uint8)

set(HALOPS_FAMILIES moves staging resize sample morphology preprocess)

file(STRINGS "${PROJECT_SOURCE_DIR}/runtime_glue/operators/common/descriptor.h" operators REGEX "^  EACH\\(")
string(REGEX MATCHALL "\\([a-z0-9_]+\\)" operators "${operators}")
list(TRANSFORM operators REPLACE "[()]" "")
set_property(GLOBAL PROPERTY HALOPS_OPERATORS ${operators})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS runtime_glue/operators/common/descriptor.h)

# Sets `types_list` to the types whose elements have from `least` to `most` bytes.
function(halops_types_of_width types_list least most)
  set(${types_list})
  foreach(type IN LISTS HALOPS_TYPES)
    string(REGEX MATCH "[0-9]+$" bits "${type}")
    set(bytes 1)
    if(bits)
      math(EXPR bytes "${bits} / 8")
    endif()
    if(bytes GREATER_EQUAL least AND bytes LESS_EQUAL most)
      list(APPEND ${types_list} ${type})
    endif()
  endforeach()
  return(PROPAGATE ${types_list})
endfunction()

# halops_kernel(<form> <kinds...> [WIDE]
#               [TYPE <type> | FROM <type> TO <type>] [WEIGHTS <type>] [MODE <name>] [RANK <number>]
#               [FOR <operators...>] [EXTRA_FOR <operators...>] [ALWAYS_FOR <operators...>]
#               [SERVES <types...> [AND <type>]] [EXTRA_SERVES <types...>])
#
# The form is declared in runtime_glue/contracts/, with its arguments and least extents, and has a generator of
# the same name. The second line is its contracts::Variant. The kernel is built for each ISA that takes one of its
# kinds: see cmake/Targets.cmake. It indexes in 64 bits if it is WIDE or general.
#
# A package takes it for any of the operators and any of the types that it serves, by default all. The EXTRA ones
# count only with EXTRA_KERNELS. An ALWAYS_FOR operator takes it whatever the types. Rows of one name share these lists,
# and the last one sets them.
function(halops_kernel form)
  cmake_parse_arguments(PARSE_ARGV 1 arg WIDE "TYPE;FROM;TO;WEIGHTS;MODE;RANK;AND" "FOR;EXTRA_FOR;ALWAYS_FOR;SERVES;EXTRA_SERVES")
  if(arg_TYPE)
    set(arg_FROM ${arg_TYPE})
    set(arg_TO ${arg_TYPE})
  endif()
  set(modes linear 0 nearest 1 cubic 2 rounding 1 opencv 2 paired 3 gray 1 rgb 3 rgba 4) # halops_sample_mode, and those of contracts/resize.h.
  set(name ${form})
  set(parameters)
  set(mode 0)
  set(rank 0)
  if(arg_MODE)
    list(FIND modes ${arg_MODE} index)
    math(EXPR index "${index} + 1")
    list(GET modes ${index} mode)
    string(APPEND name _${arg_MODE})
    list(APPEND parameters variant_mode=${mode})
  endif()
  if(arg_RANK)
    set(rank ${arg_RANK})
    string(APPEND name ${rank}d)
    list(APPEND parameters rank=${rank})
  endif()

  set(variant)
  foreach(field "FROM;from;_" "TO;to;_" "WEIGHTS;weights_type;_by_")
    list(POP_FRONT field keyword parameter joint)
    set(type ${arg_${keyword}})
    if(NOT type)
      list(APPEND variant HALOPS_DTYPE_UNSET)
      continue()
    endif()
    string(TOUPPER HALOPS_${type} enumerator)
    list(APPEND variant ${enumerator})
    list(APPEND parameters ${parameter}=${type})
    if(NOT (keyword STREQUAL "TO" AND type STREQUAL arg_FROM))
      string(REGEX REPLACE "^(bf|.).*t" "\\1" short ${type})
      string(APPEND name ${joint}${short})
    endif()
  endforeach()
  list(APPEND variant ${mode} ${rank})

  foreach(kind IN LISTS arg_UNPARSED_ARGUMENTS)
    set_property(GLOBAL APPEND PROPERTY HALOPS_${kind}_KERNELS ${name})
  endforeach()
  set(arg_FORM ${form})
  set(arg_FAMILY ${family})
  set(arg_PARAMETERS ${parameters})
  set(arg_VARIANT ${variant})
  foreach(field IN LISTS HALOPS_ROW_FIELDS)
    set_property(GLOBAL PROPERTY HALOPS_ROW_${name}_${field} "${arg_${field}}")
  endforeach()
endfunction()

set(HALOPS_ROW_FIELDS FORM FAMILY PARAMETERS VARIANT WIDE FOR EXTRA_FOR ALWAYS_FOR SERVES AND EXTRA_SERVES CACHE INTERNAL "")

# Sets row_FORM, row_FAMILY and so on.
macro(halops_read_row name)
  foreach(field IN LISTS HALOPS_ROW_FIELDS)
    get_property(row_${field} GLOBAL PROPERTY HALOPS_ROW_${name}_${field})
  endforeach()
endmacro()

foreach(family IN LISTS HALOPS_FAMILIES)
  block()
    include("${PROJECT_SOURCE_DIR}/generators/kernels/${family}/rows.cmake")
  endblock()
endforeach()
