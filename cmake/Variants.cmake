# The one list of kernels. It feeds the build, the dispatcher and the tests.

# ---- Moves, for each element width ----

foreach(bits 8 16 32 64)
  set(type uint${bits})
  set(types input.type=${type} output.type=${type})
  halops_variant(copy_general_u${bits} GENERAL moves copy form=general ${types})
  halops_variant(gather_general_u${bits} GENERAL moves gather form=general ${types})
  halops_variant(pad_general_u${bits} GENERAL moves pad ${types} value.type=${type})
  halops_variant(pick_general_u${bits} GENERAL sample sample picks=true ${types} fill.type=${type})
  foreach(form fill interleave deinterleave)
    halops_variant(${form}_u${bits} MOVE moves copy form=${form} ${types})
  endforeach()
  halops_variant(gather_columns_u${bits} MOVE moves gather form=columns ${types})
  halops_variant(pad_rows_u${bits} MOVE moves pad_rows input.type=${type} value.type=${type}
                 before.type=${type} inside.type=${type} after.type=${type})
endforeach()
halops_variant(copy_runs MOVE moves copy form=runs input.type=uint8 output.type=uint8)
halops_variant(copy_pairs MOVE moves copy form=pairs input.type=uint8 output.type=uint8)
halops_variant(shuffle_bytes EXTERN moves shuffle_bytes)
halops_variant(gather_runs MOVE moves gather form=runs input.type=uint8 output.type=uint8)

# ---- Arithmetic: each input type and its name in a kernel's ----

set(arithmetic_types uint8 int8 uint16 int16 float16 bfloat16 float32 float64)
foreach(type IN LISTS arithmetic_types ITEMS int32 uint32)
  string(REGEX REPLACE "^(bf|.).*t" "\\1" short_${type} ${type})
endforeach()

# Sets `pair` and `types` for a kernel from one type to another.
macro(halops_type_pair input output)
  set(pair ${short_${input}}_${short_${output}})
  set(types input.type=${input} output.type=${output})
endmacro()

foreach(input IN LISTS arithmetic_types)
  set(outputs ${input} float32)
  list(REMOVE_DUPLICATES outputs)
  foreach(output IN LISTS outputs)
    halops_type_pair(${input} ${output})
    halops_variant(resize_general_${pair} GENERAL resize resize ${types}
                   x_weights.type=float64 y_weights.type=float64 z_weights.type=float64)
    halops_variant(sample_general_${pair} GENERAL sample sample ${types} fill.type=${output})
  endforeach()
endforeach()

# ---- Tuned resize ----

function(halops_resize_variant name generator input output weights)
  halops_type_pair(${input} ${output})
  halops_variant(resize_${name}_${pair} TUNED resize ${generator} ${types} x_weights.type=${weights}
                 y_weights.type=${weights} ${ARGN})
endfunction()

function(halops_resize_orders arithmetic input output weights)
  halops_resize_variant(${arithmetic}_y_first resize_rows ${input} ${output} ${weights} x_first=false)
  halops_resize_variant(${arithmetic}_x_first resize_rows ${input} ${output} ${weights} x_first=true)
endfunction()

foreach(types "float32;float32" "uint8;uint8" "uint8;float32")
  halops_resize_orders(float ${types} float32)
  halops_resize_variant(float_channels resize_channels ${types} float32)
endforeach()
halops_resize_orders(fixed uint8 uint8 int16)
halops_resize_orders(pillow uint8 uint8 int32)
halops_resize_variant(pillow_rgba_x_first resize_rows uint8 uint32 int32 rgba=true x_first=true)
halops_resize_variant(pillow_rgba_y_first resize_rows uint8 uint32 int32 rgba=true x_first=false)
halops_resize_variant(float_rgba_x_first resize_rows uint8 uint32 float32 rgba=true x_first=true)
halops_resize_variant(double_channels resize_channels float32 float32 float64)
halops_resize_variant(double_y_first resize_rows float32 float32 float64 x_first=false)

# ---- Sampling ----

set(linear 0) # The values of halops_sample_mode.
set(nearest 1)
set(cubic 2)

# An argument after `input` is the output's type, where that is another.
function(halops_sample_variant form mode rank input)
  set(output ${ARGN} ${input})
  list(GET output 0 output)
  halops_type_pair(${input} ${output})
  halops_variant(sample_${form}_${mode}${rank}d_${pair} TUNED sample sample_tuned form=${form} mode=${${mode}}
                 rank=${rank} ${types} fill.type=${output})
endfunction()

foreach(mode linear cubic)
  foreach(form planes rgb channels strided)
    halops_sample_variant(${form} ${mode} 2 float32)
    halops_sample_variant(${form} ${mode} 2 uint8)
  endforeach()
  halops_sample_variant(rgba ${mode} 2 uint8)
endforeach()
foreach(form planes rgb channels)
  halops_sample_variant(${form} linear 2 uint8 float32)
endforeach()
foreach(mode nearest linear cubic)
  halops_sample_variant(strided ${mode} 2 uint8 float32)
endforeach()
halops_sample_variant(pairs linear 2 float32)
halops_sample_variant(pairs linear 2 uint8)
halops_sample_variant(planes linear 3 float32)
halops_sample_variant(planes linear 3 uint8)
halops_sample_variant(channels linear 3 float32)
halops_sample_variant(strided linear 3 float32)
foreach(type uint8 uint32)
  halops_sample_variant(planes nearest 2 ${type})
  halops_sample_variant(planes nearest 3 ${type})
  halops_sample_variant(rgb nearest 2 ${type})
  halops_sample_variant(channels nearest 2 ${type})
  halops_sample_variant(strided nearest 2 ${type})
endforeach()

halops_variant(affine_grid_general GENERAL sample affine_grid tuned=false)
halops_variant(affine_grid TUNED sample affine_grid tuned=true)

# ---- Morphology ----

function(halops_dilate_variant kind form input output)
  halops_type_pair(${input} ${output})
  halops_variant(dilate_${form}_${pair} ${kind} morphology dilate form=${form} ${types} filter.type=${input})
endfunction()

foreach(type IN LISTS arithmetic_types)
  halops_dilate_variant(GENERAL general ${type} ${type})
  if(NOT type MATCHES "float(32|64)")
    halops_dilate_variant(GENERAL general ${type} float32)
  endif()
  if(type MATCHES "int")
    halops_dilate_variant(GENERAL general ${type} int32)
  endif()
endforeach()
foreach(type float32 uint8)
  foreach(form rows planes channels)
    halops_dilate_variant(TUNED ${form} ${type} ${type})
  endforeach()
endforeach()
foreach(type float32 uint8 uint16)
  set(types input.type=${type} output.type=${type})
  halops_variant(dilate_flat_${short_${type}} TUNED morphology dilate_flat ${types})
  halops_variant(dilate_box_${short_${type}} TUNED morphology dilate_flat scans=true ${types})
endforeach()
