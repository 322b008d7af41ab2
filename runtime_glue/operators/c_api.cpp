// The operators and plans of halops/halops.h.
#include <type_traits>

#include "devices/call_key.h"
#include "devices/device.h"
#include "halops/halops.h"
#include "operators/operators.h"
#include "shapes/refusal.h"
#include "shapes/validation.h"

using namespace halops::glue;

namespace {

template <typename Options>
struct Operator {
  const char* name;
  Steps (*planner)(const Operands&, const Options&, halops_target);
  const char* input_name;
  const char* second_name = nullptr;
  bool second_is_optional = false;

  // A call whose arguments are each well formed.
  struct Call {
    Operands operands;
    Options options;
    halops_target target;
    Device* device;
  };

  Call checked_call(const halops_context& context, const halops_tensor* input, const halops_tensor* second,
                    const Options* options, const halops_tensor* output) const {
    Operands operands(input_name, input, output);
    if (second != nullptr || (second_name != nullptr && !second_is_optional)) {
      operands = operands.with(second_name, second);
    }
    operands.expect_one_device(std::is_same_v<Options, halops_morphology_options>);
    const halops_target target = available_target(context.target, operands.device());
    return {operands, checked(options), target,
            is_gpu(target) ? &device_for(operands.device().index, context.stream) : nullptr};
  }

  halops_plan make_plan(const Call& call) const {
    halops_plan plan{name, call.operands, planner(call.operands, call.options, call.target), call.device};
    if (call.device == nullptr) return plan;
    for (Step& step : plan.steps) step.move_to(*call.device);
    return plan;
  }

  PlanCache::Plan cached_plan(Call& call, void* stream) const {
    PlanCache& cache = call.device->plans;
    std::string key = call_key(name, call.operands, halops::attributes_of<Options>(), &call.options);
    PlanCache::Plan plan = cache.find(key);
    if (!plan) {
      plan = std::make_shared<halops_plan>(make_plan(call));
      cache.add(std::move(key), plan);
    }
    if (call.device->is_recording(stream)) {
      cache.pin(plan);
    } else {
      cache.trim();
    }
    return plan;
  }

  halops_status plan(halops_context* context, const halops_tensor* input, const halops_tensor* second,
                     const Options* options, const halops_tensor* output, halops_plan** plan) const {
    return at_c_edge(context, name, [&] {
      required(plan, "plan") = nullptr;
      *plan =
          new halops_plan(make_plan(checked_call(checked_context(context), input, second, options, output)));
    });
  }

  halops_status call(halops_context* context, const halops_tensor* input, const halops_tensor* second,
                     const Options* options, const halops_tensor* output) const {
    return at_c_edge(context, name, [&] {
      const halops_context settings = checked_context(context);
      Call call = checked_call(settings, input, second, options, output);
      const TensorData data = {input->data, call.operands[kSecond].data, output->data};
      if (call.device == nullptr) return make_plan(call).run(data, settings);
      cached_plan(call, settings.stream)->run(data, settings);
    });
  }
};

constexpr Operator<halops_resize_options> kResize{"resize", plan_resize, "x"};
constexpr Operator<halops_grid_sample_options> kGridSample{"grid_sample", plan_grid_sample, "x", "grid"};
constexpr Operator<halops_affine_grid_options> kAffineGrid{"affine_grid", plan_affine_grid, "theta"};
constexpr Operator<halops_affine_sample_options> kAffineSample{"affine_sample", plan_affine_sample, "x",
                                                               "theta"};
constexpr Operator<halops_morphology_options> kDilation{"dilation2d", plan_dilation2d, "x", "filter"};
constexpr Operator<halops_morphology_options> kErosion{"erosion2d", plan_erosion2d, "x", "filter"};
constexpr Operator<halops_pad_options> kPad{"pad", plan_pad, "x", "value", true};
constexpr Operator<halops_block_options> kDepthToSpace{"depth_to_space", plan_depth_to_space, "x"};
constexpr Operator<halops_block_options> kSpaceToDepth{"space_to_depth", plan_space_to_depth, "x"};

}  // namespace

halops_status halops_resize(halops_context* context, const halops_tensor* x,
                            const halops_resize_options* options, const halops_tensor* y) {
  return kResize.call(context, x, nullptr, options, y);
}

halops_status halops_resize_plan(halops_context* context, const halops_tensor* x,
                                 const halops_resize_options* options, const halops_tensor* y,
                                 halops_plan** plan) {
  return kResize.plan(context, x, nullptr, options, y, plan);
}

halops_status halops_grid_sample(halops_context* context, const halops_tensor* x, const halops_tensor* grid,
                                 const halops_grid_sample_options* options, const halops_tensor* y) {
  return kGridSample.call(context, x, grid, options, y);
}

halops_status halops_grid_sample_plan(halops_context* context, const halops_tensor* x,
                                      const halops_tensor* grid, const halops_grid_sample_options* options,
                                      const halops_tensor* y, halops_plan** plan) {
  return kGridSample.plan(context, x, grid, options, y, plan);
}

halops_status halops_affine_grid(halops_context* context, const halops_tensor* theta,
                                 const halops_affine_grid_options* options, const halops_tensor* grid) {
  return kAffineGrid.call(context, theta, nullptr, options, grid);
}

halops_status halops_affine_grid_plan(halops_context* context, const halops_tensor* theta,
                                      const halops_affine_grid_options* options, const halops_tensor* grid,
                                      halops_plan** plan) {
  return kAffineGrid.plan(context, theta, nullptr, options, grid, plan);
}

halops_status halops_affine_sample(halops_context* context, const halops_tensor* x,
                                   const halops_tensor* theta, const halops_affine_sample_options* options,
                                   const halops_tensor* y) {
  return kAffineSample.call(context, x, theta, options, y);
}

halops_status halops_affine_sample_plan(halops_context* context, const halops_tensor* x,
                                        const halops_tensor* theta,
                                        const halops_affine_sample_options* options, const halops_tensor* y,
                                        halops_plan** plan) {
  return kAffineSample.plan(context, x, theta, options, y, plan);
}

halops_status halops_dilation2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                                const halops_morphology_options* options, const halops_tensor* y) {
  return kDilation.call(context, x, filter, options, y);
}

halops_status halops_dilation2d_plan(halops_context* context, const halops_tensor* x,
                                     const halops_tensor* filter, const halops_morphology_options* options,
                                     const halops_tensor* y, halops_plan** plan) {
  return kDilation.plan(context, x, filter, options, y, plan);
}

halops_status halops_erosion2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                               const halops_morphology_options* options, const halops_tensor* y) {
  return kErosion.call(context, x, filter, options, y);
}

halops_status halops_erosion2d_plan(halops_context* context, const halops_tensor* x,
                                    const halops_tensor* filter, const halops_morphology_options* options,
                                    const halops_tensor* y, halops_plan** plan) {
  return kErosion.plan(context, x, filter, options, y, plan);
}

halops_status halops_pad(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                         const halops_pad_options* options, const halops_tensor* y) {
  return kPad.call(context, x, value, options, y);
}

halops_status halops_pad_plan(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                              const halops_pad_options* options, const halops_tensor* y, halops_plan** plan) {
  return kPad.plan(context, x, value, options, y, plan);
}

halops_status halops_depth_to_space(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return kDepthToSpace.call(context, x, nullptr, options, y);
}

halops_status halops_depth_to_space_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return kDepthToSpace.plan(context, x, nullptr, options, y, plan);
}

halops_status halops_space_to_depth(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return kSpaceToDepth.call(context, x, nullptr, options, y);
}

halops_status halops_space_to_depth_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return kSpaceToDepth.plan(context, x, nullptr, options, y, plan);
}

halops_status halops_plan_run(halops_context* context, const halops_plan* plan, const halops_tensor* inputs,
                              int32_t input_count, const halops_tensor* output) {
  return at_c_edge(context, plan == nullptr ? "plan_run" : plan->operation, [&] {
    const TensorData data = required(plan, "plan").matching_data(inputs, input_count, output);
    const halops_context settings = checked_context(context);
    if (plan->device != nullptr &&
        plan->device != &device_for(plan->operands.device().index, settings.stream))
      refuse("the call is in another CUDA context, expected the one that the plan was made in");
    plan->run(data, settings);
  });
}

void halops_plan_destroy(halops_plan* plan) { delete plan; }

halops_status halops_release_device(halops_context* context, halops_device device) {
  return at_c_edge(context, "release_device", [&] {
    if (device.type == HALOPS_DEVICE_CUDA) release_device(device.index, checked_context(context).stream);
  });
}

halops_kernel halops_plan_kernel(const halops_plan* plan) {
  if (plan == nullptr || plan->steps.empty()) return {"none", HALOPS_TARGET_AUTO, false};
  return plan->steps.back().kernel().identity;
}
