#include "support/call.h"

#include "reference/reference.h"

namespace halops::test {

std::vector<Extents> Call::input_shapes() const {
  std::vector<Extents> shapes;
  shapes.reserve(inputs.size());
  for (const Input& input : inputs) shapes.push_back(input.shape);
  return shapes;
}

Extents Call::output_shape() const {
  const Extents& x = inputs.front().shape;
  const Extents& second = inputs.back().shape;
  switch (operation.op) {
    case Operator::kResize: return reference::resize_shape(x, *operation.get<halops_resize_options>());
    case Operator::kGridSample:
      return reference::grid_sample_shape(x, second, *operation.get<halops_grid_sample_options>());
    case Operator::kAffineGrid:
      return reference::affine_grid_shape(x, *operation.get<halops_affine_grid_options>());
    case Operator::kAffineSample:
      return reference::affine_sample_shape(x, *operation.get<halops_affine_sample_options>());
    case Operator::kDilation2d:
    case Operator::kErosion2d:
      return reference::morphology_shape(x, second, *operation.get<halops_morphology_options>());
    case Operator::kPad: return reference::pad_shape(x, *operation.get<halops_pad_options>());
    case Operator::kDepthToSpace:
      return reference::depth_to_space_shape(x, *operation.get<halops_block_options>());
    case Operator::kSpaceToDepth:
      return reference::space_to_depth_shape(x, *operation.get<halops_block_options>());
    case Operator::kPreprocess:
      return reference::preprocess_shape(input_shapes(), *operation.get<halops_preprocess_options>());
  }
  return {};
}

halops_dtype Call::output_dtype() const {
  const halops_dtype x = inputs.front().dtype;
  switch (operation.op) {
    case Operator::kResize: return output_type(x, operation.get<halops_resize_options>()->out_dtype);
    case Operator::kGridSample: return output_type(x, operation.get<halops_grid_sample_options>()->out_dtype);
    case Operator::kAffineSample:
      return output_type(x, operation.get<halops_affine_sample_options>()->out_dtype);
    case Operator::kDilation2d:
    case Operator::kErosion2d: return output_type(x, operation.get<halops_morphology_options>()->out_dtype);
    case Operator::kPreprocess:
      return output_type(HALOPS_FLOAT32, operation.get<halops_preprocess_options>()->out_dtype);
    default: return x;
  }
}

Expected Call::expected(const std::vector<Array>& arrays) const {
  const Array& x = arrays.front();
  const Array& second = arrays.back();
  switch (operation.op) {
    case Operator::kResize: return reference::resize(x, *operation.get<halops_resize_options>());
    case Operator::kGridSample:
      return reference::grid_sample(x, second, *operation.get<halops_grid_sample_options>());
    case Operator::kAffineGrid:
      return reference::affine_grid(x, *operation.get<halops_affine_grid_options>());
    case Operator::kAffineSample:
      return reference::affine_sample(x, second, *operation.get<halops_affine_sample_options>());
    case Operator::kDilation2d:
      return reference::dilation2d(x, second, *operation.get<halops_morphology_options>());
    case Operator::kErosion2d:
      return reference::erosion2d(x, second, *operation.get<halops_morphology_options>());
    case Operator::kPad:
      return reference::pad(x, arrays.size() > 1 ? &second : nullptr, *operation.get<halops_pad_options>());
    case Operator::kDepthToSpace: return reference::depth_to_space(x, *operation.get<halops_block_options>());
    case Operator::kSpaceToDepth: return reference::space_to_depth(x, *operation.get<halops_block_options>());
    case Operator::kPreprocess:
      return reference::preprocess(arrays, *operation.get<halops_preprocess_options>());
  }
  return Computed();
}

}  // namespace halops::test
