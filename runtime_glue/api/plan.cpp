#include "api/plan.h"

#include <algorithm>

#include "base/overlap.h"
#include "base/refusal.h"

namespace halops::glue {
namespace {

void expect_planned(const halops_tensor* tensor, const char* name, const halops_tensor& planned) {
  const halops_tensor given = checked_tensor(tensor, name);
  if (given.dtype != planned.dtype || Shape(given.shape) != planned.shape) {
    refuse(name, " is ", halops_dtype_name(given.dtype), " ", given.shape, ", expected the plan's ",
           halops_dtype_name(planned.dtype), " ", planned.shape);
  }
  expect_device(name, given.device, "the plan's", planned.device);
  const auto [stride, expected] =
      std::mismatch(given.strides, given.strides + HALOPS_MAX_RANK, planned.strides);
  if (stride != given.strides + HALOPS_MAX_RANK) {
    refuse(name, " has a stride of ", *stride, " on axis ", stride - given.strides, ", expected the plan's ",
           *expected);
  }
}

void expect_usable(const TensorData& data, const Operands& operands, bool is_on_device) {
  halops_tensor output = operands[kOutput];
  output.data = &required(static_cast<char*>(data[kOutput]), "the output's data");
  for (const Role role : {kInput, kSecond, kOutput}) {
    if (!is_on_device || !operands.has(role)) continue;
    const size_t bytes = halops_dtype_size(operands[role].dtype);
    if (reinterpret_cast<uintptr_t>(data[role]) % bytes != 0)
      refuse(operands.names[role], " has its data at ", data[role], ", expected a multiple of ", bytes,
             " on a GPU");
  }
  for (const Role role : {kInput, kSecond}) {
    halops_tensor input = operands[role];
    if (!operands.has(role) || is_empty(input.shape)) continue;
    input.data = data[role];
    if (input.data == nullptr)
      refuse(operands.names[role], " has null data, expected a pointer to its elements");
    if (input.device.type == output.device.type && may_overlap(input, output))
      refuse("the output overlaps ", operands.names[role], ", expected separate memory");
  }
}

}  // namespace

}  // namespace halops::glue

using namespace halops::glue;

void halops_plan::expect_matching(const halops_tensor* inputs, int32_t input_count,
                                  const halops_tensor* output) const {
  const Operands& first = parts.front().operands;
  const auto planned_count = static_cast<int64_t>(parts.size()) * first.input_count();
  if (input_count != planned_count) refuse("input_count is ", input_count, ", expected ", planned_count);
  required(inputs, "inputs");
  for (const Part& part : parts) {
    for (int role = 0; role < first.input_count(); ++role)
      expect_planned(inputs++, first.names[role], part.operands.tensors[role]);
  }
  expect_planned(output, first.names[kOutput], first[kOutput]);
}

void halops_plan::run(const halops_tensor* inputs, const halops_tensor& output,
                      const halops_context& context) const {
  const auto data_of = [&](const Part& part) -> TensorData {
    const halops_tensor* own = inputs + (&part - parts.data()) * part.operands.input_count();
    return {own[kInput].data, part.operands.has(kSecond) ? own[kSecond].data : nullptr, output.data};
  };
  // All before any runs, so that a refusal leaves the output as it was.
  for (const Part& part : parts) {
    if (!part.work.empty()) expect_usable(data_of(part), part.operands, device != nullptr);
  }
  const auto run_in = [&](Workspace& workspace) {
    workspace.begin_run(context.scratch);
    for (const Part& part : parts) {
      if (part.runs_in_any_order) {
        run_in_any_order(part.work, data_of(part), context, workspace);
      } else {
        for (const Task& task : part.work) task.run(data_of(part), context, workspace);
      }
    }
  };
  if (!workspaces) {
    Workspace own;
    return run_in(own);
  }
  std::unique_ptr<Workspace> kept = workspaces->take();
  run_in(*kept);
  workspaces->keep(std::move(kept));
}
