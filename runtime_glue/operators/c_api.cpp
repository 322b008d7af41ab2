// The operators and plans of halops/halops.h.
#include <cstring>

#include "devices/call_key.h"
#include "devices/device.h"
#include "execution/halide_hooks.h"
#include "execution/thread_pool.h"
#include "halops/halops.h"
#include "operators/package.h"
#include "shapes/frames.h"
#include "shapes/refusal.h"
#include "shapes/validation.h"

using namespace halops::glue;

namespace {

void expect_built_types(const Operands& operands) {
  for (const Role role : {kInput, kOutput}) {
    if (is_built_type(operands[role].dtype)) continue;
    std::string names;
    for (halops_dtype type = HALOPS_BOOL; type <= HALOPS_FLOAT64; ++type) {
      if (is_built_type(type)) names.append(names.empty() ? "" : ", ").append(halops_dtype_name(type));
    }
    fail(HALOPS_UNSUPPORTED, operands.names[role], " has dtype ", halops_dtype_name(operands[role].dtype),
         ", which this package leaves out; it has ", names);
  }
}

union AnyOptions {
  halops_resize_options resize;
  halops_grid_sample_options grid_sample;
  halops_affine_grid_options affine_grid;
  halops_affine_sample_options affine_sample;
  halops_morphology_options morphology;
  halops_pad_options pad;
  halops_block_options block;
  halops_preprocess_options preprocess;
};

// An operator's one or two tensors, or preprocess's array of them.
struct Inputs {
  const halops_tensor* first;
  const halops_tensor* second = nullptr;
  int32_t frame_count = 0;
};

Parts frame_parts(const Inputs& inputs, halops_format format, const halops_tensor* output) {
  const int tensors = tensors_to_frame(format, inputs.frame_count);
  const halops_tensor* frames = &required(inputs.first, "frames");
  Parts parts;
  for (int32_t i = 0; i < inputs.frame_count; i += tensors) {
    const Operands frame("a frame", &frames[i], output);
    parts.push_back({tensors == 1 ? frame : frame.with("a UV plane", &frames[i + 1])});
  }
  return parts;
}

struct Operator {
  const char* name;
  Planner Planners::*planner;
  const char* input_name;
  const char* second_name = nullptr;
  bool second_is_optional = false;

  // A call whose arguments are each well formed.
  struct Call {
    Parts parts;
    AnyOptions options;
    halops_target target;
    Device* device;
  };

  bool takes_frames() const { return planner == &Planners::preprocess; }

  Parts one_part(const Inputs& inputs, const halops_tensor* output) const {
    Operands operands(input_name, inputs.first, output);
    if (inputs.second != nullptr || (second_name != nullptr && !second_is_optional)) {
      operands = operands.with(second_name, inputs.second);
    }
    // A theta is float32 in any package.
    if (planner != &Planners::affine_grid) expect_built_types(operands);
    return {{operands}};
  }

  Call checked_call(const halops_context& context, const Inputs& inputs, const void* options,
                    const halops_tensor* output) const {
    const Planner& built = built_planners().*planner;
    if (built.plan == nullptr)
      fail(HALOPS_UNSUPPORTED, "this package leaves the operator out; it has ", built_operator_names());
    AnyOptions copy;
    std::memset(&copy, 0, sizeof copy);
    read_options(options, &copy, built.options_size, built.attributes());
    Parts parts =
        takes_frames() ? frame_parts(inputs, copy.preprocess.format, output) : one_part(inputs, output);
    for (const Part& part : parts)
      part.operands.expect_one_device(planner == &Planners::dilation2d || planner == &Planners::erosion2d);
    const halops_target target = available_target(context.target, output->device);
    Device* device = is_gpu(target) ? &device_for(output->device.index, context.stream) : nullptr;
    return {std::move(parts), copy, target, device};
  }

  halops_plan make_plan(Call&& call) const {
    halops_plan plan{name, std::move(call.parts), call.device};
    (built_planners().*planner).plan(plan.parts, &call.options, call.target);
    if (!is_gpu(call.target)) return plan;
    for (Part& part : plan.parts) {
      for (Step& step : part.steps) step.move_to(*call.device);
    }
    return plan;
  }

  PlanCache::Plan cached_plan(Call&& call, void* stream) const {
    Device& device = *call.device;
    std::string key = call_key(name, call.parts, (built_planners().*planner).attributes(), &call.options);
    PlanCache::Plan plan = device.plans.find(key);
    if (!plan) {
      plan = std::make_shared<halops_plan>(make_plan(std::move(call)));
      device.plans.add(std::move(key), plan);
    }
    if (device.is_recording(stream)) {
      device.plans.pin(plan);
    } else {
      device.plans.trim();
    }
    return plan;
  }

  halops_status plan(halops_context* context, const Inputs& inputs, const void* options,
                     const halops_tensor* output, halops_plan** plan) const {
    return at_c_edge(context, name, [&] {
      required(plan, "plan") = nullptr;
      halops_plan made = make_plan(checked_call(checked_context(context), inputs, options, output));
      made.workspaces = std::make_unique<Workspaces>();
      *plan = new halops_plan(std::move(made));
    });
  }

  halops_status call(halops_context* context, const Inputs& inputs, const void* options,
                     const halops_tensor* output) const {
    return at_c_edge(context, name, [&] {
      const halops_context settings = checked_context(context);
      Call call = checked_call(settings, inputs, options, output);
      const std::array<halops_tensor, 2> pair = {*inputs.first, call.parts.front().operands[kSecond]};
      const halops_tensor* tensors = takes_frames() ? inputs.first : pair.data();
      if (!is_gpu(call.target)) return make_plan(std::move(call)).run(tensors, *output, settings);
      cached_plan(std::move(call), settings.stream)->run(tensors, *output, settings);
    });
  }
};

constexpr Operator kResize{"resize", &Planners::resize, "x"};
constexpr Operator kGridSample{"grid_sample", &Planners::grid_sample, "x", "grid"};
constexpr Operator kAffineGrid{"affine_grid", &Planners::affine_grid, "theta"};
constexpr Operator kAffineSample{"affine_sample", &Planners::affine_sample, "x", "theta"};
constexpr Operator kDilation{"dilation2d", &Planners::dilation2d, "x", "filter"};
constexpr Operator kErosion{"erosion2d", &Planners::erosion2d, "x", "filter"};
constexpr Operator kPad{"pad", &Planners::pad, "x", "value", true};
constexpr Operator kDepthToSpace{"depth_to_space", &Planners::depth_to_space, "x"};
constexpr Operator kSpaceToDepth{"space_to_depth", &Planners::space_to_depth, "x"};
constexpr Operator kPreprocess{"preprocess", &Planners::preprocess, "frames"};

}  // namespace

halops_status halops_resize(halops_context* context, const halops_tensor* x,
                            const halops_resize_options* options, const halops_tensor* y) {
  return kResize.call(context, {x}, options, y);
}

halops_status halops_resize_plan(halops_context* context, const halops_tensor* x,
                                 const halops_resize_options* options, const halops_tensor* y,
                                 halops_plan** plan) {
  return kResize.plan(context, {x}, options, y, plan);
}

halops_status halops_grid_sample(halops_context* context, const halops_tensor* x, const halops_tensor* grid,
                                 const halops_grid_sample_options* options, const halops_tensor* y) {
  return kGridSample.call(context, {x, grid}, options, y);
}

halops_status halops_grid_sample_plan(halops_context* context, const halops_tensor* x,
                                      const halops_tensor* grid, const halops_grid_sample_options* options,
                                      const halops_tensor* y, halops_plan** plan) {
  return kGridSample.plan(context, {x, grid}, options, y, plan);
}

halops_status halops_affine_grid(halops_context* context, const halops_tensor* theta,
                                 const halops_affine_grid_options* options, const halops_tensor* grid) {
  return kAffineGrid.call(context, {theta}, options, grid);
}

halops_status halops_affine_grid_plan(halops_context* context, const halops_tensor* theta,
                                      const halops_affine_grid_options* options, const halops_tensor* grid,
                                      halops_plan** plan) {
  return kAffineGrid.plan(context, {theta}, options, grid, plan);
}

halops_status halops_affine_sample(halops_context* context, const halops_tensor* x,
                                   const halops_tensor* theta, const halops_affine_sample_options* options,
                                   const halops_tensor* y) {
  return kAffineSample.call(context, {x, theta}, options, y);
}

halops_status halops_affine_sample_plan(halops_context* context, const halops_tensor* x,
                                        const halops_tensor* theta,
                                        const halops_affine_sample_options* options, const halops_tensor* y,
                                        halops_plan** plan) {
  return kAffineSample.plan(context, {x, theta}, options, y, plan);
}

halops_status halops_dilation2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                                const halops_morphology_options* options, const halops_tensor* y) {
  return kDilation.call(context, {x, filter}, options, y);
}

halops_status halops_dilation2d_plan(halops_context* context, const halops_tensor* x,
                                     const halops_tensor* filter, const halops_morphology_options* options,
                                     const halops_tensor* y, halops_plan** plan) {
  return kDilation.plan(context, {x, filter}, options, y, plan);
}

halops_status halops_erosion2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                               const halops_morphology_options* options, const halops_tensor* y) {
  return kErosion.call(context, {x, filter}, options, y);
}

halops_status halops_erosion2d_plan(halops_context* context, const halops_tensor* x,
                                    const halops_tensor* filter, const halops_morphology_options* options,
                                    const halops_tensor* y, halops_plan** plan) {
  return kErosion.plan(context, {x, filter}, options, y, plan);
}

halops_status halops_pad(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                         const halops_pad_options* options, const halops_tensor* y) {
  return kPad.call(context, {x, value}, options, y);
}

halops_status halops_pad_plan(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                              const halops_pad_options* options, const halops_tensor* y, halops_plan** plan) {
  return kPad.plan(context, {x, value}, options, y, plan);
}

halops_status halops_depth_to_space(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return kDepthToSpace.call(context, {x}, options, y);
}

halops_status halops_depth_to_space_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return kDepthToSpace.plan(context, {x}, options, y, plan);
}

halops_status halops_space_to_depth(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return kSpaceToDepth.call(context, {x}, options, y);
}

halops_status halops_space_to_depth_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return kSpaceToDepth.plan(context, {x}, options, y, plan);
}

halops_status halops_preprocess(halops_context* context, const halops_tensor* frames, int32_t frame_count,
                                const halops_preprocess_options* options, const halops_tensor* y) {
  return kPreprocess.call(context, {frames, nullptr, frame_count}, options, y);
}

halops_status halops_preprocess_plan(halops_context* context, const halops_tensor* frames,
                                     int32_t frame_count, const halops_preprocess_options* options,
                                     const halops_tensor* y, halops_plan** plan) {
  return kPreprocess.plan(context, {frames, nullptr, frame_count}, options, y, plan);
}

halops_status halops_plan_run(halops_context* context, const halops_plan* plan, const halops_tensor* inputs,
                              int32_t input_count, const halops_tensor* output) {
  return at_c_edge(context, plan == nullptr ? "plan_run" : plan->operation, [&] {
    required(plan, "plan").expect_matching(inputs, input_count, output);
    const halops_context settings = checked_context(context);
    if (plan->device != nullptr && plan->device != &device_for(output->device.index, settings.stream))
      refuse("the call is in another CUDA context, expected the one that the plan was made in");
    plan->run(inputs, *output, settings);
  });
}

void halops_plan_destroy(halops_plan* plan) { delete plan; }

halops_status halops_pipeline_run(halops_context* context, int (*pipeline)(void**), void** arguments) {
  return at_c_edge(context, "pipeline_run", [&] {
    halops_context settings = checked_context(context);
    settings.threads = allowed_threads(settings);
    call_pipeline(required(pipeline, "pipeline"), &required(arguments, "arguments"), settings);
  });
}

halops_status halops_release_device(halops_context* context, halops_device device) {
  return at_c_edge(context, "release_device", [&] {
    if (device.type == HALOPS_DEVICE_CUDA) release_device(device.index, checked_context(context).stream);
  });
}

halops_kernel halops_plan_kernel(const halops_plan* plan) {
  halops_kernel last = {"none", HALOPS_TARGET_AUTO, false};
  if (plan == nullptr) return last;
  for (const Part& part : plan->parts) {
    if (!part.steps.empty()) last = part.steps.back().kernel().identity;
  }
  return last;
}
