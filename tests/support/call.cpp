#include "support/call.h"

#include "reference/reference.h"

namespace halops::test {
namespace {

// Calls `invoke(one-shot function, planning function, the arguments that the two share...)`.
template <typename Invoke>
halops_status dispatch(const Operation& operation, const Tensors& tensors, Invoke invoke) {
  const halops_tensor* const x = tensors.inputs.data();
  const halops_tensor* const second = tensors.inputs.size() > 1 ? x + 1 : nullptr;
  const halops_tensor* const y = &tensors.output;
  switch (operation.op) {
    case Operator::kResize:
      return invoke(halops_resize, halops_resize_plan, x, operation.get<halops_resize_options>(), y);
    case Operator::kGridSample:
      return invoke(halops_grid_sample, halops_grid_sample_plan, x, second,
                    operation.get<halops_grid_sample_options>(), y);
    case Operator::kAffineGrid:
      return invoke(halops_affine_grid, halops_affine_grid_plan, x,
                    operation.get<halops_affine_grid_options>(), y);
    case Operator::kAffineSample:
      return invoke(halops_affine_sample, halops_affine_sample_plan, x, second,
                    operation.get<halops_affine_sample_options>(), y);
    case Operator::kDilation2d:
      return invoke(halops_dilation2d, halops_dilation2d_plan, x, second,
                    operation.get<halops_morphology_options>(), y);
    case Operator::kErosion2d:
      return invoke(halops_erosion2d, halops_erosion2d_plan, x, second,
                    operation.get<halops_morphology_options>(), y);
    case Operator::kPad:
      return invoke(halops_pad, halops_pad_plan, x, second, operation.get<halops_pad_options>(), y);
    case Operator::kDepthToSpace:
      return invoke(halops_depth_to_space, halops_depth_to_space_plan, x,
                    operation.get<halops_block_options>(), y);
    case Operator::kSpaceToDepth:
      return invoke(halops_space_to_depth, halops_space_to_depth_plan, x,
                    operation.get<halops_block_options>(), y);
  }
  return HALOPS_INTERNAL_ERROR;
}

}  // namespace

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
  }
  return Computed();
}

halops_status Planned::run(halops_context* context, const Tensors& tensors) const {
  return halops_plan_run(context, plan.get(), tensors.inputs.data(),
                         static_cast<int32_t>(tensors.inputs.size()), &tensors.output);
}

halops_status run_once(halops_context* context, const Operation& operation, const Tensors& tensors) {
  return dispatch(operation, tensors,
                  [&](auto run, auto /*plan*/, auto... arguments) { return run(context, arguments...); });
}

Planned make_plan(halops_context* context, const Operation& operation, const Tensors& tensors) {
  halops_plan* made = nullptr;
  const halops_status status = dispatch(operation, tensors, [&](auto /*run*/, auto plan, auto... arguments) {
    return plan(context, arguments..., &made);
  });
  return {status, PlanPointer(made, halops_plan_destroy)};
}

}  // namespace halops::test
