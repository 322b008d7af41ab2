// The functions of halops/shapes.h.
#include <algorithm>
#include <cstring>

#include "api/query_shape.h"
#include "base/refusal.h"
#include "base/validation.h"
#include "halops/shapes.h"
#include "operators/morphology/query.h"
#include "operators/preprocess/query.h"

using namespace halops::glue;

namespace {

void write_shape(const Descriptor& descriptor, const halops_shape* inputs, int32_t count, const void* given,
                 halops_shape* output) {
  AnyOptions options;
  std::memset(&options, 0, sizeof options);
  read_options(given, &options, descriptor.options_size, descriptor.attributes());
  required(output, "the output shape") = descriptor.output_shape(inputs, count, &options);
}

halops_status answer(halops_context* context, const Descriptor& descriptor, const halops_shape* first,
                     const halops_shape* second, const void* options, halops_shape* output) {
  return at_c_edge(context, descriptor.name, [&] {
    std::array<halops_shape, 2> inputs = {checked_shape(first, descriptor.inputs[0].name)};
    if (descriptor.least_inputs() > 1) inputs[1] = checked_shape(second, descriptor.inputs[1].name);
    write_shape(descriptor, inputs.data(), descriptor.least_inputs(), options, output);
  });
}

}  // namespace

halops_status halops::glue::query_shape(halops_context* context, const Descriptor& descriptor,
                                        const halops_shape* inputs, int32_t count, const void* options,
                                        halops_shape* output) {
  if (!descriptor.takes_frames())
    return answer(context, descriptor, count > 0 ? inputs : nullptr, count > 1 ? inputs + 1 : nullptr,
                  options, output);
  return at_c_edge(context, descriptor.name,
                   [&] { write_shape(descriptor, inputs, count, options, output); });
}

halops_status halops_resize_shape(halops_context* context, const halops_shape* x,
                                  const halops_resize_options* options, halops_shape* y) {
  return answer(context, descriptors::resize, x, nullptr, options, y);
}

halops_status halops_grid_sample_shape(halops_context* context, const halops_shape* x,
                                       const halops_shape* grid, const halops_grid_sample_options* options,
                                       halops_shape* y) {
  return answer(context, descriptors::grid_sample, x, grid, options, y);
}

halops_status halops_affine_grid_shape(halops_context* context, const halops_shape* theta,
                                       const halops_affine_grid_options* options, halops_shape* grid) {
  return answer(context, descriptors::affine_grid, theta, nullptr, options, grid);
}

halops_status halops_affine_sample_shape(halops_context* context, const halops_shape* x,
                                         const halops_shape* theta,
                                         const halops_affine_sample_options* options, halops_shape* y) {
  return answer(context, descriptors::affine_sample, x, theta, options, y);
}

halops_status halops_dilation2d_shape(halops_context* context, const halops_shape* x,
                                      const halops_shape* filter, const halops_morphology_options* options,
                                      halops_shape* y) {
  return answer(context, descriptors::dilation2d, x, filter, options, y);
}

halops_status halops_erosion2d_shape(halops_context* context, const halops_shape* x,
                                     const halops_shape* filter, const halops_morphology_options* options,
                                     halops_shape* y) {
  return answer(context, descriptors::erosion2d, x, filter, options, y);
}

halops_status halops_pad_shape(halops_context* context, const halops_shape* x,
                               const halops_pad_options* options, halops_shape* y) {
  return answer(context, descriptors::pad, x, nullptr, options, y);
}

halops_status halops_depth_to_space_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y) {
  return answer(context, descriptors::depth_to_space, x, nullptr, options, y);
}

halops_status halops_space_to_depth_shape(halops_context* context, const halops_shape* x,
                                          const halops_block_options* options, halops_shape* y) {
  return answer(context, descriptors::space_to_depth, x, nullptr, options, y);
}

halops_status halops_preprocess_shape(halops_context* context, const halops_shape* frames,
                                      int32_t frame_count, const halops_preprocess_options* options,
                                      halops_shape* y) {
  return query_shape(context, descriptors::preprocess, frames, frame_count, options, y);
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
