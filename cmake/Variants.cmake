# The one list of kernels. It feeds the build, the dispatcher and the tests.

# ---- Moves, for each element width ----

foreach(bits 8 16 32 64)
  set(type uint${bits})
  set(types input.type=${type} output.type=${type})
  halops_variant(copy_general_u${bits} GENERAL moves copy form=general ${types})
  halops_variant(gather_general_u${bits} GENERAL moves gather form=general ${types})
  halops_variant(pad_general_u${bits} GENERAL moves pad ${types} value.type=${type} input.dim=9 output.dim=9)
  halops_variant(pad_narrow_u${bits} GPU moves pad narrow=true ${types} value.type=${type} input.dim=4 output.dim=4)
  halops_variant(pick_general_u${bits} GENERAL sample sample picks=true ${types} fill.type=${type})
  foreach(form fill interleave deinterleave)
    halops_variant(${form}_u${bits} MOVE moves copy form=${form} ${types})
  endforeach()
  halops_variant(gather_columns_u${bits} MOVE moves gather form=columns ${types})
  halops_variant(pad_rows_u${bits} MOVE moves pad_rows input.type=${type} value.type=${type}
                 before.type=${type} inside.type=${type} after.type=${type})
endforeach()
foreach(bits 8 16 32)
  halops_variant(transpose_u${bits} MOVE moves copy form=transpose input.type=uint${bits} output.type=uint${bits})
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

# Sets `pair` and `types` for a kernel from one type to another, and the types of its buffers: `stored_input` and
# `stored_output`.
macro(halops_type_pair input output)
  set(pair ${short_${input}}_${short_${output}})
  string(REGEX REPLACE "b?float16" uint16 stored_input ${input})
  string(REGEX REPLACE "b?float16" uint16 stored_output ${output})
  set(types input.type=${stored_input} output.type=${stored_output})
  if(NOT stored_input STREQUAL "${input}")
    list(APPEND types bits16=${input})
  endif()
endmacro()

foreach(input IN LISTS arithmetic_types)
  set(outputs ${input} float32)
  list(REMOVE_DUPLICATES outputs)
  foreach(output IN LISTS outputs)
    halops_type_pair(${input} ${output})
    halops_variant(resize_general_${pair} GENERAL resize resize ${types}
                   x_weights.type=float64 y_weights.type=float64 z_weights.type=float64)
    halops_variant(sample_general_${pair} GENERAL sample sample ${types} fill.type=${stored_output})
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
function(halops_sample_variant kind form mode rank input)
  set(output ${ARGN} ${input})
  list(GET output 0 output)
  halops_type_pair(${input} ${output})
  halops_variant(sample_${form}_${mode}${rank}d_${pair} ${kind} sample sample_tuned form=${form} mode=${${mode}}
                 rank=${rank} ${types} fill.type=${stored_output})
endfunction()

foreach(mode linear cubic)
  foreach(type float32 uint8)
    foreach(form planes rgb channels)
      halops_sample_variant(TUNED ${form} ${mode} 2 ${type})
    endforeach()
    halops_sample_variant(NARROW strided ${mode} 2 ${type})
  endforeach()
  halops_sample_variant(TUNED rgba ${mode} 2 uint8)
endforeach()
foreach(form planes rgb channels)
  halops_sample_variant(TUNED ${form} linear 2 uint8 float32)
endforeach()
foreach(mode nearest linear cubic)
  halops_sample_variant(NARROW strided ${mode} 2 uint8 float32)
endforeach()
halops_sample_variant(TUNED pairs linear 2 float32)
halops_sample_variant(TUNED pairs linear 2 uint8)
halops_sample_variant(TUNED planes linear 3 float32)
halops_sample_variant(TUNED planes linear 3 uint8)
halops_sample_variant(TUNED channels linear 3 float32)
halops_sample_variant(NARROW strided linear 3 float32)
foreach(type uint8 uint32)
  halops_sample_variant(TUNED planes nearest 2 ${type})
  halops_sample_variant(TUNED planes nearest 3 ${type})
  halops_sample_variant(NARROW rgb nearest 2 ${type})
  halops_sample_variant(TUNED channels nearest 2 ${type})
  halops_sample_variant(NARROW strided nearest 2 ${type})
endforeach()

halops_variant(affine_grid_general GENERAL sample affine_grid tuned=false)
halops_variant(affine_grid TUNED sample affine_grid tuned=true)

# ---- Morphology ----

function(halops_dilate_variant kind form input output)
  halops_type_pair(${input} ${output})
  halops_variant(dilate_${form}_${pair} ${kind} morphology dilate form=${form} ${types} filter.type=${stored_input})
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
  foreach(form pixels small)
    halops_dilate_variant(NARROW ${form} ${type} ${type})
  endforeach()
endforeach()
foreach(type float32 uint8 uint16)
  set(types input.type=${type} output.type=${type})
  halops_variant(dilate_flat_${short_${type}} TUNED morphology dilate_flat ${types})
  halops_variant(dilate_box_${short_${type}} TUNED morphology dilate_flat scans=true ${types})
endforeach()

# ---- GPUs, which tune the half types too ----

foreach(types "float32;float32" "float16;float16" "bfloat16;bfloat16" "uint8;uint8" "uint8;float32")
  set(input_and_output ${types})
  halops_type_pair(${input_and_output})
  set(weights x_weights.type=float32 y_weights.type=float32)
  halops_variant(resize_float_windows_${pair} GPU resize resize_windows ${types} ${weights})
  halops_variant(resize_float_strips_${pair} GPU resize resize_strips ${types} ${weights})
  halops_sample_variant(GPU strided linear 2 ${input_and_output})
endforeach()

halops_type_pair(uint8 uint8)
list(APPEND types x_weights.type=int32 y_weights.type=int32)
halops_variant(resize_pillow_windows_${pair} GPU resize resize_windows ${types})
halops_variant(resize_pillow_windows_y_first_${pair} GPU resize resize_windows x_first=false ${types})
halops_variant(resize_pillow_strips_${pair} GPU resize resize_strips ${types})

foreach(type float32 float16 bfloat16 uint8)
  halops_sample_variant(GPU strided cubic 2 ${type})
  halops_sample_variant(GPU strided linear 3 ${type})
  halops_dilate_variant(GPU rows ${type} ${type})
  halops_dilate_variant(GPU channels ${type} ${type})
endforeach()
foreach(type uint8 uint16 uint32)
  halops_sample_variant(GPU strided nearest 2 ${type})
endforeach()
foreach(type float32 uint8)
  halops_variant(dilate_flat_${short_${type}} GPU morphology dilate_flat input.type=${type} output.type=${type})
endforeach()

# ---- Preprocess, on every target ----

foreach(output float32 float16 uint8)
  halops_type_pair(uint8 ${output})
  set(type output.type=${stored_output})
  halops_variant(preprocess_border_${short_${output}} GENERAL preprocess preprocess_border ${type})
  halops_variant(preprocess_nearest_${short_${output}} NARROW preprocess preprocess_nearest ${type})
  foreach(recipe "general;GENERAL;float64" "float_windows;GPU;float32" "pillow_windows;GPU;int32")
    list(POP_FRONT recipe name kind weights)
    halops_variant(preprocess_${name}_${short_${output}} ${kind} preprocess preprocess ${type}
                   x_weights.type=${weights} y_weights.type=${weights})
  endforeach()
endforeach()

# Each way in which resize filters uint8.
foreach(recipe "fixed;int16" "float;float32" "pillow;int32")
  list(POP_FRONT recipe arithmetic weights)
  set(types x_weights.type=${weights} y_weights.type=${weights})
  halops_variant(preprocess_${arithmetic}_x_first TUNED preprocess preprocess_rows x_first=true ${types})
  halops_variant(preprocess_${arithmetic}_y_first TUNED preprocess preprocess_rows x_first=false ${types})
endforeach()
