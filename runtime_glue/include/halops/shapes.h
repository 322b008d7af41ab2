/* Shape queries: input shapes and attributes in, output shape out. C99.
 *
 * Any extent, and any entry of `sizes`, may be HALOPS_UNKNOWN. A query refuses what its operator would
 * refuse, as far as shapes show it, and then leaves its result as it was.
 * Everything here is also in libhalops_shapes.a, which has no kernels. */
#ifndef HALOPS_SHAPES_H
#define HALOPS_SHAPES_H

#include "halops/options.h"
#include "halops/types.h"

#ifdef __cplusplus
extern "C" {
#endif

halops_status halops_resize_shape(halops_context* context, const halops_shape* x,
                                  const halops_resize_options* options, halops_shape* y);
halops_status halops_grid_sample_shape(halops_context* context, const halops_shape* x,
                                       const halops_shape* grid, const halops_grid_sample_options* options,
                                       halops_shape* y);
halops_status halops_affine_grid_shape(halops_context* context, const halops_shape* theta,
                                       const halops_affine_grid_options* options, halops_shape* grid);
halops_status halops_affine_sample_shape(halops_context* context, const halops_shape* x,
                                         const halops_shape* theta,
                                         const halops_affine_sample_options* options, halops_shape* y);
/* A filter of rank 2 is a mask, and one of rank 3 is weights. */
halops_status halops_dilation2d_shape(halops_context* context, const halops_shape* x,
                                      const halops_shape* filter, const halops_morphology_options* options,
                                      halops_shape* y);
halops_status halops_erosion2d_shape(halops_context* context, const halops_shape* x,
                                     const halops_shape* filter, const halops_morphology_options* options,
                                     halops_shape* y);
halops_status halops_pad_shape(halops_context* context, const halops_shape* x,
                               const halops_pad_options* options, halops_shape* y);
halops_status halops_depth_to_space_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y);
halops_status halops_space_to_depth_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y);
halops_status halops_preprocess_shape(halops_context* context, const halops_shape* frames,
                                      int32_t frame_count, const halops_preprocess_options* options,
                                      halops_shape* y);

/* Takes a point of preprocess's output back to its frame: x * scale_x + offset_x, and y likewise. Pixel i
 * spans i to i + 1, as in a detector's boxes. */
typedef struct halops_mapping {
  double scale_x, scale_y, offset_x, offset_y;
} halops_mapping;

/* Writes one for each image of the output, which `mapping_count` must equal. No extent may be unknown. */
halops_status halops_preprocess_mappings(halops_context* context, const halops_shape* frames,
                                         int32_t frame_count, const halops_preprocess_options* options,
                                         halops_mapping* mappings, int32_t mapping_count);

/* The padding arithmetic of a convolution or a pooling. `pads` is the list for halops_pad, and `extents`
 * holds the spatial extents of the result. A pad that depends on an unknown extent is HALOPS_UNKNOWN. */
halops_status halops_window(halops_context* context, const halops_shape* x,
                            const halops_window_options* options, halops_ints* pads, halops_ints* extents);

/* The HALOPS_VERSION that the library was built with. */
const char* halops_version(void);

/* 0 and "unknown" for a value that is no type. */
size_t halops_dtype_size(halops_dtype dtype);
const char* halops_dtype_name(halops_dtype dtype);

/* A CPU tensor over dense, row-major memory. */
halops_tensor halops_dense_tensor(void* data, halops_dtype dtype, halops_shape shape);

#ifdef __cplusplus
}
#endif

#endif
