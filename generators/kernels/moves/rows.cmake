# Moves take elements as unsigned integers of their width.

# Loaders and finishers copy too.
set(copiers resize grid_sample affine_sample dilation2d erosion2d pad depth_to_space space_to_depth preprocess)
set(rearrangers pad depth_to_space space_to_depth)
# Whatever the tensors' types, frames are uint8, and grids and morphology's tiles are float32.
set(always_copy_1 preprocess)
set(always_copy_4 grid_sample dilation2d erosion2d)

foreach(bytes 1 2 4 8)
  math(EXPR bits "8 * ${bytes}")
  # A run of narrower elements may move as one of these.
  halops_types_of_width(own ${bytes} ${bytes})
  halops_types_of_width(narrower 1 ${bytes})
  set(row TYPE uint${bits})

  halops_kernel(copy_general GENERAL GPU_GENERAL ${row} FOR ${copiers} SERVES ${own} EXTRA_SERVES ${narrower}
                ALWAYS_FOR ${always_copy_${bytes}})
  halops_kernel(gather_general GENERAL GPU_GENERAL ${row} FOR resize SERVES ${own} EXTRA_SERVES ${narrower})
  halops_kernel(pad_general GENERAL GPU_GENERAL ${row} FOR pad SERVES ${narrower})
  halops_kernel(pad_narrow GPU ${row} FOR pad SERVES ${narrower})
  halops_kernel(pad_rows MOVE ${row} FOR pad SERVES ${own})
  halops_kernel(fill MOVE ${row} FOR pad EXTRA_FOR resize dilation2d erosion2d SERVES ${own} EXTRA_SERVES ${narrower})
  halops_kernel(gather_columns MOVE ${row} FOR ${rearrangers} resize EXTRA_FOR ${copiers} SERVES ${own} EXTRA_SERVES ${narrower})
  set(forms interleave deinterleave)
  if(bytes LESS 8)
    list(APPEND forms transpose)
  endif()
  foreach(form IN LISTS forms)
    halops_kernel(${form} MOVE ${row} FOR ${rearrangers} EXTRA_FOR ${copiers} SERVES ${narrower})
  endforeach()
endforeach()

# These move bytes.
halops_kernel(copy_runs MOVE FOR ${rearrangers} EXTRA_FOR ${copiers})
halops_kernel(copy_pairs MOVE FOR ${rearrangers} EXTRA_FOR ${copiers})
halops_kernel(shuffle_bytes SHUFFLE FOR ${rearrangers} EXTRA_FOR ${copiers})
halops_kernel(gather_runs MOVE EXTRA_FOR resize)
