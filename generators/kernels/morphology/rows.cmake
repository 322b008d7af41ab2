set(both FOR dilation2d erosion2d)

foreach(type IN LISTS HALOPS_FILTERED_TYPES)
  halops_kernel(dilate_general GENERAL GPU_GENERAL TYPE ${type} ${both} SERVES ${type})
  if(NOT type MATCHES "float(32|64)")
    halops_kernel(dilate_general GENERAL GPU_GENERAL FROM ${type} TO float32 ${both} SERVES ${type} AND float32)
  endif()
  if(type MATCHES "int")
    halops_kernel(dilate_general GENERAL GPU_GENERAL FROM ${type} TO int32 ${both} SERVES ${type} AND int32)
  endif()
endforeach()

# ---- CPUs ----

set(serves_float32 float32 ${HALOPS_STAGED_TYPES})
set(serves_uint8 uint8)
foreach(type float32 uint8)
  set(row TYPE ${type} ${both} SERVES ${serves_${type}})
  foreach(form rows planes channels)
    halops_kernel(dilate_${form} TUNED ${row})
  endforeach()
  foreach(form pixels small)
    halops_kernel(dilate_${form} NARROW ${row})
  endforeach()
endforeach()
foreach(form rows planes channels)
  halops_kernel(dilate_${form} NARROW TYPE float64 ${both} SERVES float64)
endforeach()

# A mask compares integers of either sign as unsigned ones.
foreach(form dilate_flat dilate_box)
  halops_kernel(${form} TUNED TYPE uint8 ${both} SERVES uint8 int8)
  halops_kernel(${form} TUNED TYPE float32 ${both} SERVES ${serves_float32})
  halops_kernel(${form} NARROW TYPE uint16 ${both} SERVES uint16 int16)
  halops_kernel(${form} NARROW TYPE float64 ${both} SERVES float64)
endforeach()
halops_kernel(dilate_pool NARROW TYPE uint8 EXTRA_FOR dilation2d erosion2d SERVES uint8 int8)
halops_kernel(dilate_pool NARROW TYPE float32 EXTRA_FOR dilation2d erosion2d SERVES ${serves_float32})

# ---- GPUs ----

foreach(type IN LISTS HALOPS_GPU_TYPES)
  set(row TYPE ${type} ${both} SERVES ${type} ${serves_${type}})
  halops_kernel(dilate_rows GPU ${row})
  halops_kernel(dilate_channels GPU ${row})
endforeach()
halops_kernel(dilate_flat GPU TYPE uint8 ${both} SERVES uint8 int8)
halops_kernel(dilate_flat GPU TYPE float32 ${both} SERVES ${serves_float32})
