set(filters resize grid_sample affine_sample dilation2d erosion2d)

# A filtered type has a loader to float32 and a finisher from it.
foreach(type IN LISTS HALOPS_STAGED_TYPES ITEMS uint8)
  if(type STREQUAL "uint8")
    set(needed EXTRA_FOR ${filters} SERVES uint8)
  else()
    set(needed FOR ${filters} SERVES ${type})
  endif()
  halops_kernel(convert NARROW WIDE FROM ${type} TO float32 ${needed})
  halops_kernel(convert NARROW WIDE FROM float32 TO ${type} ${needed})
endforeach()
# For `out_dtype`.
halops_kernel(convert NARROW WIDE FROM float32 TO int32 FOR dilation2d erosion2d SERVES int32)
halops_kernel(convert NARROW WIDE FROM float64 TO float32 FOR resize grid_sample affine_sample SERVES float64)

# Preprocess has no kernel that takes a strided frame without a loader.
halops_kernel(rearrange GENERAL NARROW WIDE EXTRA_FOR ${filters} ALWAYS_FOR preprocess)
foreach(bytes 1 2 4)
  math(EXPR bits "8 * ${bytes}")
  halops_types_of_width(own ${bytes} ${bytes})
  halops_kernel(pack_pixels NARROW TYPE uint${bits} EXTRA_FOR ${filters} preprocess SERVES ${own})
endforeach()

foreach(form premultiply unpremultiply)
  halops_kernel(${form} NARROW WIDE TYPE uint8 EXTRA_FOR resize SERVES uint8)
  halops_kernel(${form} NARROW WIDE TYPE float32 EXTRA_FOR resize SERVES float32 ${HALOPS_STAGED_TYPES})
  halops_kernel(${form} NARROW WIDE TYPE float64 EXTRA_FOR resize SERVES float64)
  halops_kernel(${form}_rgba NARROW WIDE EXTRA_FOR resize SERVES uint8)
endforeach()
