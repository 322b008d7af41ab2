// The operators and plans of halops/halops.h.
#include "api/checked_call.h"
#include "api/plan_cache.h"
#include "base/refusal.h"
#include "execution/devices/device.h"
#include "execution/halide_hooks.h"
#include "execution/thread_pool.h"
#include "halops/halops.h"

using namespace halops::glue;

halops_status halops_resize(halops_context* context, const halops_tensor* x,
                            const halops_resize_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::resize, {x}, options, y);
}

halops_status halops_resize_plan(halops_context* context, const halops_tensor* x,
                                 const halops_resize_options* options, const halops_tensor* y,
                                 halops_plan** plan) {
  return plan_call(context, OperatorId::resize, {x}, options, y, plan);
}

halops_status halops_grid_sample(halops_context* context, const halops_tensor* x, const halops_tensor* grid,
                                 const halops_grid_sample_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::grid_sample, {x, grid}, options, y);
}

halops_status halops_grid_sample_plan(halops_context* context, const halops_tensor* x,
                                      const halops_tensor* grid, const halops_grid_sample_options* options,
                                      const halops_tensor* y, halops_plan** plan) {
  return plan_call(context, OperatorId::grid_sample, {x, grid}, options, y, plan);
}

halops_status halops_affine_grid(halops_context* context, const halops_tensor* theta,
                                 const halops_affine_grid_options* options, const halops_tensor* grid) {
  return run_call(context, OperatorId::affine_grid, {theta}, options, grid);
}

halops_status halops_affine_grid_plan(halops_context* context, const halops_tensor* theta,
                                      const halops_affine_grid_options* options, const halops_tensor* grid,
                                      halops_plan** plan) {
  return plan_call(context, OperatorId::affine_grid, {theta}, options, grid, plan);
}

halops_status halops_affine_sample(halops_context* context, const halops_tensor* x,
                                   const halops_tensor* theta, const halops_affine_sample_options* options,
                                   const halops_tensor* y) {
  return run_call(context, OperatorId::affine_sample, {x, theta}, options, y);
}

halops_status halops_affine_sample_plan(halops_context* context, const halops_tensor* x,
                                        const halops_tensor* theta,
                                        const halops_affine_sample_options* options, const halops_tensor* y,
                                        halops_plan** plan) {
  return plan_call(context, OperatorId::affine_sample, {x, theta}, options, y, plan);
}

halops_status halops_dilation2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                                const halops_morphology_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::dilation2d, {x, filter}, options, y);
}

halops_status halops_dilation2d_plan(halops_context* context, const halops_tensor* x,
                                     const halops_tensor* filter, const halops_morphology_options* options,
                                     const halops_tensor* y, halops_plan** plan) {
  return plan_call(context, OperatorId::dilation2d, {x, filter}, options, y, plan);
}

halops_status halops_erosion2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                               const halops_morphology_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::erosion2d, {x, filter}, options, y);
}

halops_status halops_erosion2d_plan(halops_context* context, const halops_tensor* x,
                                    const halops_tensor* filter, const halops_morphology_options* options,
                                    const halops_tensor* y, halops_plan** plan) {
  return plan_call(context, OperatorId::erosion2d, {x, filter}, options, y, plan);
}

halops_status halops_pad(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                         const halops_pad_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::pad, {x, value}, options, y);
}

halops_status halops_pad_plan(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                              const halops_pad_options* options, const halops_tensor* y, halops_plan** plan) {
  return plan_call(context, OperatorId::pad, {x, value}, options, y, plan);
}

halops_status halops_depth_to_space(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::depth_to_space, {x}, options, y);
}

halops_status halops_depth_to_space_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return plan_call(context, OperatorId::depth_to_space, {x}, options, y, plan);
}

halops_status halops_space_to_depth(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::space_to_depth, {x}, options, y);
}

halops_status halops_space_to_depth_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan) {
  return plan_call(context, OperatorId::space_to_depth, {x}, options, y, plan);
}

halops_status halops_preprocess(halops_context* context, const halops_tensor* frames, int32_t frame_count,
                                const halops_preprocess_options* options, const halops_tensor* y) {
  return run_call(context, OperatorId::preprocess, {frames, nullptr, frame_count}, options, y);
}

halops_status halops_preprocess_plan(halops_context* context, const halops_tensor* frames,
                                     int32_t frame_count, const halops_preprocess_options* options,
                                     const halops_tensor* y, halops_plan** plan) {
  return plan_call(context, OperatorId::preprocess, {frames, nullptr, frame_count}, options, y, plan);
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
    if (device.type != HALOPS_DEVICE_CUDA || !halops_target_is_built(device_target())) return;
    void* stream = checked_context(context).stream;
    plans_on(device_for(device.index, stream)).clear();
    release_device(device.index, stream);
  });
}

halops_kernel halops_plan_kernel(const halops_plan* plan) {
  halops_kernel last = {"none", HALOPS_TARGET_AUTO, false};
  if (plan == nullptr) return last;
  for (const Part& part : plan->parts) {
    if (!part.work.empty()) last = part.work.back().main_step().kernel().identity;
  }
  return last;
}
