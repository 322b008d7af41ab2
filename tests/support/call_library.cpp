// Apart from call.cpp, which the tests that link no kernel need too.
#include <string_view>

#include "support/call.h"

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
    case Operator::kPreprocess:
      return invoke(halops_preprocess, halops_preprocess_plan, x, static_cast<int32_t>(tensors.inputs.size()),
                    operation.get<halops_preprocess_options>(), y);
  }
  return HALOPS_INTERNAL_ERROR;
}

bool has_kernel(halops_target target, std::string_view name) {
  for (int32_t index = 0; index < halops_kernel_count(); ++index) {
    const halops_kernel kernel = halops_kernel_at(index);
    if (kernel.target <= target && kernel.name == name) return true;
  }
  return false;
}

}  // namespace

halops_status Planned::run(halops_context* context, const Tensors& tensors) const {
  return halops_plan_run(context, plan.get(), tensors.inputs.data(),
                         static_cast<int32_t>(tensors.inputs.size()), &tensors.output);
}

bool has_tuned_filters(halops_target target) {
  return target != HALOPS_TARGET_X86_64 || has_kernel(target, "resize_x_first_f32_by_f32");
}

bool has_narrow_kernels(halops_target target) {
  return target < HALOPS_TARGET_CUDA && has_kernel(target, "convert_f16_f32");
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
