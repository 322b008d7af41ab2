#include "api/checked_call.h"

#include <algorithm>
#include <cstring>

#include "api/call_key.h"
#include "api/calls.h"
#include "api/plan_cache.h"
#include "api/recent_plans.h"
#include "base/refusal.h"
#include "base/validation.h"
#include "execution/devices/device.h"
#include "operators/common/candidates.h"
#include "operators/preprocess/query_frames.h"

namespace halops::glue {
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

Parts frame_parts(const Inputs& inputs, halops_format format, const halops_tensor* output) {
  const int tensors = tensors_to_frame(format, inputs.frame_count);
  const halops_tensor* frames = &required(inputs.first, "frames");
  Parts parts;
  for (int32_t i = 0; i < inputs.frame_count; i += tensors) {
    parts.push_back({{"a frame", &frames[i], output}});
    if (tensors > 1) parts.back().operands.add_second("a UV plane", &frames[i + 1]);
  }
  return parts;
}

Parts one_part(const Descriptor& descriptor, const Inputs& inputs, const halops_tensor* output) {
  Parts parts;
  Operands& operands = parts.emplace_back(Part{{descriptor.inputs[0].name, inputs.first, output}}).operands;
  if (inputs.second != nullptr || descriptor.least_inputs() > 1)
    operands.add_second(descriptor.inputs[1].name, inputs.second);
  // A theta is float32 in any package.
  if (descriptor.inputs[0].kind == InputKind::kImage) expect_built_types(operands);
  return parts;
}

// A call whose arguments are each well formed.
class Call {
 public:
  Call(OperatorId id, const Inputs& inputs, const void* options, const halops_tensor* output)
      : built_(built_operator(id)) {
    if (built_.descriptor == nullptr)
      fail(HALOPS_UNSUPPORTED, "this package leaves the operator out; it has ", built_operator_names());
    const Descriptor& descriptor = *built_.descriptor;
    std::memset(&options_, 0, sizeof options_);
    read_options(options, &options_, descriptor.options_size, descriptor.attributes());
    parts_ = descriptor.takes_frames()
                 ? frame_parts(inputs, descriptor.attribute("format")->in<halops_format>(&options_), output)
                 : one_part(descriptor, inputs, output);
    for (const Part& part : parts_)
      part.operands.expect_one_device(descriptor.inputs[1].kind == InputKind::kFilter);
  }

  halops_device device() const { return parts_.front().operands.device(); }

  // These use the call up.

  halops_plan plan(const Machine& machine) {
    halops_plan plan{built_.name, std::move(parts_)};
    built_.plan(plan.parts, &options_, machine);
    return plan;
  }

  halops_plan plan(halops_target target, void* stream) {
    if (!is_gpu(target)) return plan(Machine(target));
    Device& gpu = device_for(device().index, stream);
    halops_plan made = plan(Machine(target));
    made.device = &gpu;
    for (Part& part : made.parts) for_each_step(part.work, [&](Step& step) { step.move_to(gpu); });
    return made;
  }

  PlanCache::Plan plan_on_cpu(halops_target target) {
    std::string key = this->key();
    PlanCache::Plan found = recent_plan(key, target);
    if (found) return found;
    found = std::make_shared<halops_plan>(plan(Machine(target)));
    keep_recent_plan(std::move(key), target, found);
    return found;
  }

  PlanCache::Plan plan_on_gpu(halops_target target, void* stream) {
    Device& gpu = device_for(device().index, stream);
    PlanCache& plans = plans_on(gpu);
    std::string key = this->key();
    PlanCache::Plan found = plans.find(key);
    if (!found) {
      found = std::make_shared<halops_plan>(plan(target, stream));
      plans.add(std::move(key), found);
    }
    if (gpu.is_recording(stream)) {
      plans.pin(found);
    } else {
      plans.trim();
    }
    return found;
  }

 private:
  std::string key() { return call_key(built_.name, parts_, built_.descriptor->attributes(), &options_); }

  const BuiltOperator& built_;
  AnyOptions options_;
  Parts parts_;
};

OperatorId id_of(const Descriptor& descriptor) {
  return static_cast<OperatorId>(std::find(kDescriptors.begin(), kDescriptors.end(), &descriptor) -
                                 kDescriptors.begin());
}

Inputs inputs_of(const Descriptor& descriptor, const halops_tensor* tensors, int32_t count) {
  if (descriptor.takes_frames()) return {tensors, nullptr, count};
  return {count > 0 ? tensors : nullptr, count > 1 ? tensors + 1 : nullptr};
}

}  // namespace

halops_context checked_context(const halops_context* context) {
  halops_context copy{};
  if (copy_sized_struct(context, &copy, sizeof copy, "context") % alignof(halops_context) != 0)
    refuse("context.struct_size is ", copy.struct_size, ", expected the size of the struct, ", sizeof copy);
  check_range("threads", copy.threads, 0);
  if ((copy.scratch.allocate == nullptr) != (copy.scratch.release == nullptr)) {
    refuse("context.scratch has one of allocate and release, expected both or neither");
  }
  return copy;
}

halops_status run_call(halops_context* context, OperatorId id, const Inputs& inputs, const void* options,
                       const halops_tensor* output) {
  return at_c_edge(context, built_operator(id).name, [&] {
    const halops_context settings = checked_context(context);
    Call call(id, inputs, options, output);
    const halops_target target = available_target(settings.target, call.device());
    const std::array<halops_tensor, 2> pair = {*inputs.first,
                                               inputs.second == nullptr ? halops_tensor{} : *inputs.second};
    const halops_tensor* tensors = inputs.frame_count > 0 ? inputs.first : pair.data();
    // A plan that a test forces must be neither taken from a cache nor kept in one.
    if (forced_candidate != nullptr || skips_tuned_kernels)
      return call.plan(target, settings.stream).run(tensors, *output, settings);
    const PlanCache::Plan plan =
        is_gpu(target) ? call.plan_on_gpu(target, settings.stream) : call.plan_on_cpu(target);
    plan->run(tensors, *output, settings);
  });
}

halops_status plan_call(halops_context* context, OperatorId id, const Inputs& inputs, const void* options,
                        const halops_tensor* output, halops_plan** plan) {
  return at_c_edge(context, built_operator(id).name, [&] {
    required(plan, "plan") = nullptr;
    const halops_context settings = checked_context(context);
    Call call(id, inputs, options, output);
    halops_plan made = call.plan(available_target(settings.target, call.device()), settings.stream);
    made.workspaces = std::make_unique<Workspaces>();
    *plan = new halops_plan(std::move(made));
  });
}

halops_status run_operator(halops_context* context, const Descriptor& descriptor, const halops_tensor* inputs,
                           int32_t count, const void* options, const halops_tensor* output) {
  return run_call(context, id_of(descriptor), inputs_of(descriptor, inputs, count), options, output);
}

halops_status plan_operator(halops_context* context, const Descriptor& descriptor,
                            const halops_tensor* inputs, int32_t count, const void* options,
                            const halops_tensor* output, halops_plan** plan) {
  return plan_call(context, id_of(descriptor), inputs_of(descriptor, inputs, count), options, output, plan);
}

halops_plan plan_for(const Machine& machine, const Descriptor& descriptor, const halops_tensor* inputs,
                     int32_t count, const void* options, const halops_tensor* output) {
  return Call(id_of(descriptor), inputs_of(descriptor, inputs, count), options, output).plan(machine);
}

}  // namespace halops::glue
