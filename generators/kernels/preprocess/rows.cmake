# On a CPU, preprocess also takes resize's kernels for uint8. A package has these whatever its types.

halops_kernel(load_nv12 GENERAL NARROW WIDE FOR preprocess)
foreach(type float32 float16 uint8)
  set(row FROM uint8 TO ${type} FOR preprocess)
  halops_kernel(normalize GENERAL NARROW WIDE ${row})
  halops_kernel(preprocess_border GENERAL GPU_GENERAL ${row})
  halops_kernel(preprocess_nearest NARROW ${row})
  halops_kernel(preprocess_general GPU_GENERAL ${row} WEIGHTS float64)
  halops_kernel(preprocess_windows GPU ${row} WEIGHTS float32)
  halops_kernel(preprocess_windows GPU ${row} WEIGHTS int32)
  halops_kernel(preprocess_windows GPU_GENERAL ${row} WEIGHTS int16 MODE opencv)
endforeach()
