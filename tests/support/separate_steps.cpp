#include "support/separate_steps.h"

#include "halops/halops.hpp"
#include "reference/layout.h"
#include "reference/preprocess_frames.h"
#include "reference/reference.h"

namespace halops::test {
namespace {

std::vector<Array> rgb_of_nv12(const std::vector<Array>& tensors, const std::vector<Extents>& shapes,
                               const halops_preprocess_options& options, const RunStep& run) {
  auto conversion = defaults<halops_preprocess_options>();
  conversion.format = options.format;
  conversion.color_matrix = options.color_matrix;
  conversion.full_range = options.full_range;
  conversion.out_layout = HALOPS_NHWC;
  conversion.out_dtype = HALOPS_UINT8;
  std::vector<Array> frames;
  for (const reference::Frame& frame : reference::frames_of(shapes, options.format)) {
    conversion.sizes = ints({frame.height, frame.width});
    const Array* const first = &tensors[frame.tensor];
    frames.push_back(run({Operator::kPreprocess, conversion},
                         {first, first + (options.format == HALOPS_NV12_PLANES ? 2 : 1)}));
  }
  return frames;
}

}  // namespace

bool has_dense_rows(const halops_preprocess_options& options, const Extents& shape, const Extents& strides) {
  const Layout layout(options.out_layout == HALOPS_NHWC ? "NHWC" : "NCHW", shape);
  const int64_t step = strides[layout.position('W')];
  return step == 1 || (step == layout.channels() && strides[layout.position('C')] == 1);
}

Array by_separate_steps(std::vector<Array> tensors, halops_preprocess_options options, const RunStep& run) {
  std::vector<Extents> shapes;
  shapes.reserve(tensors.size());
  for (const Array& tensor : tensors) shapes.push_back(tensor.shape);
  Array result(output_type(HALOPS_FLOAT32, options.out_dtype), reference::preprocess_shape(shapes, options));
  if (!reference::has_exact_colours(options)) {
    tensors = rgb_of_nv12(tensors, shapes, options, run);
    options.format = HALOPS_RGB;
  }
  const Computed values =
      reference::preprocess(tensors, options, [&](const Array& crop, const halops_resize_options& resize) {
        return Moved{run({Operator::kResize, resize}, {crop})};
      });
  for (int64_t offset = 0; offset < result.size(); ++offset) result.set(offset, values[offset].ideal);
  return result;
}

}  // namespace halops::test
