// The functions of halops/shapes.h.
#include <algorithm>

#include "halops/shapes.h"
#include "shapes/preprocess_query.h"
#include "shapes/queries.h"
#include "shapes/refusal.h"
#include "shapes/validation.h"

using namespace halops::glue;

namespace {

template <typename Query, typename Options>
halops_status answer(halops_context* context, const char* operation, Query query, const halops_shape* input,
                     const char* input_name, const Options* options, halops_shape* output) {
  return at_c_edge(context, operation, [&] {
    required(output, "the output shape") = query(checked_shape(input, input_name), checked(options)).output;
  });
}

template <typename Query, typename Options>
halops_status answer(halops_context* context, const char* operation, Query query, const halops_shape* x,
                     const halops_shape* second, const char* second_name, const Options* options,
                     halops_shape* output) {
  const auto with_second = [&](const halops_shape& first, const Options& valid_options) {
    return query(first, checked_shape(second, second_name), valid_options);
  };
  return answer(context, operation, with_second, x, "x", options, output);
}

}  // namespace

halops_status halops_resize_shape(halops_context* context, const halops_shape* x,
                                  const halops_resize_options* options, halops_shape* y) {
  return answer(context, "resize", query_resize, x, "x", options, y);
}

halops_status halops_grid_sample_shape(halops_context* context, const halops_shape* x,
                                       const halops_shape* grid, const halops_grid_sample_options* options,
                                       halops_shape* y) {
  return answer(context, "grid_sample", query_grid_sample, x, grid, "grid", options, y);
}

halops_status halops_affine_grid_shape(halops_context* context, const halops_shape* theta,
                                       const halops_affine_grid_options* options, halops_shape* grid) {
  return answer(context, "affine_grid", query_affine_grid, theta, "theta", options, grid);
}

halops_status halops_affine_sample_shape(halops_context* context, const halops_shape* x,
                                         const halops_shape* theta,
                                         const halops_affine_sample_options* options, halops_shape* y) {
  return answer(context, "affine_sample", query_affine_sample, x, theta, "theta", options, y);
}

halops_status halops_dilation2d_shape(halops_context* context, const halops_shape* x,
                                      const halops_shape* filter, const halops_morphology_options* options,
                                      halops_shape* y) {
  return answer(context, "dilation2d", query_morphology, x, filter, "filter", options, y);
}

halops_status halops_erosion2d_shape(halops_context* context, const halops_shape* x,
                                     const halops_shape* filter, const halops_morphology_options* options,
                                     halops_shape* y) {
  return answer(context, "erosion2d", query_morphology, x, filter, "filter", options, y);
}

halops_status halops_pad_shape(halops_context* context, const halops_shape* x,
                               const halops_pad_options* options, halops_shape* y) {
  return answer(context, "pad", query_pad, x, "x", options, y);
}

halops_status halops_depth_to_space_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y) {
  return answer(context, "depth_to_space", query_depth_to_space, x, "x", options, y);
}

halops_status halops_space_to_depth_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y) {
  return answer(context, "space_to_depth", query_space_to_depth, x, "x", options, y);
}

halops_status halops_preprocess_shape(halops_context* context, const halops_shape* frames,
                                      int32_t frame_count, const halops_preprocess_options* options,
                                      halops_shape* y) {
  return at_c_edge(context, "preprocess", [&] {
    required(y, "the output shape") = query_preprocess(frames, frame_count, checked(options)).output;
  });
}

halops_status halops_preprocess_mappings(halops_context* context, const halops_shape* frames,
                                         int32_t frame_count, const halops_preprocess_options* options,
                                         halops_mapping* mappings, int32_t mapping_count) {
  return at_c_edge(context, "preprocess", [&] {
    write_mappings(query_preprocess(frames, frame_count, checked(options)), mappings, mapping_count);
  });
}

halops_status halops_window(halops_context* context, const halops_shape* x,
                            const halops_window_options* options, halops_ints* pads, halops_ints* extents) {
  return at_c_edge(context, "window", [&] {
    required(pads, "pads");
    required(extents, "extents");
    const WindowQuery query = query_window(checked_shape(x, "x"), checked(options));
    *pads = {2 * x->rank, {}};
    *extents = {};
    for (int i = 3 - query.layout.spatial_rank(); i < 3; ++i) {
      const int position = query.layout.position(halops::kFirstSpatialAxis + i);
      pads->values[position] = query.before[i];
      pads->values[x->rank + position] = query.after[i];
      extents->values[extents->count++] = query.output.extents[position];
    }
  });
}

const char* halops_version(void) { return HALOPS_VERSION; }

halops_tensor halops_dense_tensor(void* data, halops_dtype dtype, halops_shape shape) {
  halops_tensor tensor = {data, dtype, {HALOPS_DEVICE_CPU, 0}, shape, {}};
  // Unsigned, so that a shape too large for memory wraps here and is refused by the call that gets it.
  uint64_t stride = 1;
  for (int axis = std::clamp<int>(shape.rank, 0, HALOPS_MAX_RANK) - 1; axis >= 0; --axis) {
    tensor.strides[axis] = static_cast<int64_t>(stride);
    stride *= static_cast<uint64_t>(std::max<int64_t>(shape.extents[axis], 1));
  }
  return tensor;
}
