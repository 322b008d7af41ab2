# The operators and types that a package can hold, and the kernels that each of them needs.

# In the order of halops_dtype, from 1.
set(HALOPS_TYPES bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64
    CACHE INTERNAL "")

# halops_operator(NAME KERNELS <patterns...> [EXTRAS <patterns...>])
# In a pattern, <T> is a chosen type, <W> the unsigned integer of its width, and <WIDE> that or a wider one.
# Extras only speed up rarer calls. Operators go in the order of `Planners` in runtime_glue/operators/package.h.
function(halops_operator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "KERNELS;EXTRAS")
  set_property(GLOBAL APPEND PROPERTY HALOPS_OPERATORS ${name})
  set_property(GLOBAL PROPERTY HALOPS_KERNELS_OF_${name} ${arg_KERNELS})
  set_property(GLOBAL PROPERTY HALOPS_EXTRAS_OF_${name} ${arg_EXTRAS})
endfunction()

set(copies "(copy_general|interleave|deinterleave|transpose|gather_columns)_<WIDE>" copy_runs copy_pairs shuffle_bytes)
set(samplers "sample_[a-z0-9_]+_<T>_<T>" "sample_[a-z]+_nearest.d_<W>_<W>" "pick_general_<W>")
set(dilations "dilate_[a-z]+_<T>_<T>" "dilate_(flat|box)_(<T>|<W>)")

halops_operator(resize
  KERNELS "resize_(general|[a-z]+_(._first|windows|windows_y_first|strips))_<T>_<T>"
          "(copy_general|gather_general|gather_columns)_<W>"
  EXTRAS "resize_[a-z]+_channels_<T>_<T>" "resize_[a-z]+_rgba_._first_<T>_u32" "gather_general_<WIDE>" "fill_<W>"
         gather_runs ${copies})
halops_operator(grid_sample KERNELS ${samplers})
halops_operator(affine_grid KERNELS "affine_grid(_general)?")
halops_operator(affine_sample KERNELS ${samplers})
halops_operator(dilation2d KERNELS ${dilations})
halops_operator(erosion2d KERNELS ${dilations})
halops_operator(pad KERNELS "pad_(general|narrow)_<WIDE>" "(pad_rows|fill)_<W>" ${copies})
halops_operator(depth_to_space KERNELS ${copies})
halops_operator(space_to_depth KERNELS ${copies})
halops_operator(preprocess KERNELS "preprocess_.*")

# Sets `patterns_list` to those of the kernels for these operators and types.
function(halops_kernel_patterns patterns_list operators types with_extras)
  set(patterns)
  foreach(operator IN LISTS operators)
    get_property(kernels GLOBAL PROPERTY HALOPS_KERNELS_OF_${operator})
    get_property(extras GLOBAL PROPERTY HALOPS_EXTRAS_OF_${operator})
    list(APPEND patterns ${kernels})
    if(with_extras)
      list(APPEND patterns ${extras})
    endif()
  endforeach()

  list(TRANSFORM types REPLACE "^bool$" uint8)
  list(TRANSFORM types REPLACE "^(bf|.).*t" "\\1" OUTPUT_VARIABLE T)
  list(TRANSFORM T REPLACE "[a-z]+" u OUTPUT_VARIABLE W)
  set(WIDE)
  foreach(width u8 u16 u32 u64)
    if(WIDE OR width IN_LIST W)
      list(APPEND WIDE ${width})
    endif()
  endforeach()
  foreach(placeholder T W WIDE)
    list(JOIN ${placeholder} "|" choices)
    string(REPLACE "<${placeholder}>" "(${choices})" patterns "${patterns}")
  endforeach()
  set(${patterns_list} ${patterns} PARENT_SCOPE)
endfunction()

# Writes what runtime_glue/execution/built_kernels.cpp includes.
function(halops_write_contents folder rows operators types)
  list(SORT rows)
  list(LENGTH rows count)
  list(JOIN rows "\n" rows)
  file(CONFIGURE OUTPUT "${folder}/kernel_list.inc" CONTENT "${rows}\n")

  get_property(all_operators GLOBAL PROPERTY HALOPS_OPERATORS)
  set(planners)
  foreach(operator IN LISTS all_operators)
    if(operator IN_LIST operators)
      string(APPEND planners "planner<plan_${operator}>(), ")
    else()
      string(APPEND planners "{}, ")
    endif()
  endforeach()
  list(JOIN operators ", " names)
  if(NOT names)
    set(names "only fixed pipelines")
  endif()
  set(bits 0)
  foreach(type IN LISTS types)
    list(FIND HALOPS_TYPES ${type} index)
    math(EXPR bits "${bits} | 2 << ${index}")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/contents.h" CONTENT "#define HALOPS_KERNEL_COUNT ${count}
#define HALOPS_PLANNERS ${planners}
#define HALOPS_OPERATOR_NAMES \"${names}\"
#define HALOPS_TYPE_BITS ${bits}
")
endfunction()
