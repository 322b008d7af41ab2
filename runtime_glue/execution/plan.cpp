#include "execution/plan.h"

#include <algorithm>
#include <cmath>

#include "execution/overlap.h"
#include "shapes/refusal.h"
#include "shapes/validation.h"

namespace halops::glue {
namespace {

bool is_empty(const Shape& shape) { return std::find(shape.begin(), shape.end(), 0) != shape.end(); }
bool is_empty(const halops_tensor& tensor) { return is_empty(tensor.shape); }

halops_tensor checked_tensor(const halops_tensor* pointer, const char* name) {
  halops_tensor tensor = required(pointer, name);
  checked_shape(&tensor.shape, name, 0);
  const size_t element_bytes = halops_dtype_size(tensor.dtype);
  if (element_bytes == 0)
    refuse(name, " has dtype ", tensor.dtype, ", expected a type such as HALOPS_FLOAT32");
  if (tensor.device.type == HALOPS_DEVICE_CPU) {
    tensor.device.index = 0;
  } else if (tensor.device.type != HALOPS_DEVICE_CUDA) {
    refuse(name, " has device type ", tensor.device.type, ", expected a HALOPS_DEVICE_*");
  }

  // A stride that is never taken may be anything; clearing it keeps it out of all later arithmetic.
  const bool empty = is_empty(tensor);
  double span = 0;
  for (int axis = 0; axis < HALOPS_MAX_RANK; ++axis) {
    if (empty || axis >= tensor.shape.rank || tensor.shape.extents[axis] == 1) {
      tensor.strides[axis] = 0;
    } else {
      span += std::fabs(static_cast<double>(tensor.strides[axis])) *
              static_cast<double>(tensor.shape.extents[axis]);
    }
  }
  if (span * static_cast<double>(element_bytes) >= 0x1p60) {
    refuse(name, " has strides that span ", span, " elements, expected less than 2^60 bytes");
  }
  return tensor;
}

void expect_device(const char* name, halops_device given, const char* whose, halops_device expected) {
  if (given.type == expected.type && given.index == expected.index) return;
  const auto in_words = [](halops_device device) {
    return device.type == HALOPS_DEVICE_CPU ? "the CPU" : "CUDA device " + std::to_string(device.index);
  };
  refuse(name, " is on ", in_words(given), ", expected ", in_words(expected), ", as ", whose, " is");
}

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
    if (!operands.has(role) || is_empty(input)) continue;
    input.data = data[role];
    if (input.data == nullptr)
      refuse(operands.names[role], " has null data, expected a pointer to its elements");
    if (input.device.type == output.device.type && may_overlap(input, output))
      refuse("the output overlaps ", operands.names[role], ", expected separate memory");
  }
}

}  // namespace

Operands::Operands(const char* input_name, const halops_tensor* input, const halops_tensor* output)
    : names{input_name, nullptr, "the output"},
      tensors{checked_tensor(input, input_name), {}, checked_tensor(output, names[kOutput])} {}

Operands Operands::with(const char* name, const halops_tensor* second) const {
  Operands operands = *this;
  operands.names[kSecond] = name;
  operands.tensors[kSecond] = checked_tensor(second, name);
  return operands;
}

void Operands::expect_one_device(bool takes_mask) const {
  if (has(kSecond) && !(takes_mask && has_mask_on_cpu()))
    expect_device(names[kSecond], tensors[kSecond].device, names[kInput], device());
  expect_device(names[kOutput], tensors[kOutput].device, names[kInput], device());
}

bool Operands::has_mask_on_cpu() const {
  const halops_tensor& filter = tensors[kSecond];
  return has(kSecond) && filter.dtype == HALOPS_BOOL && filter.shape.rank == 2 &&
         filter.device.type == HALOPS_DEVICE_CPU;
}

bool Operands::expect_output(const halops_shape& shape, halops_dtype dtype) const {
  const halops_tensor& output = tensors[kOutput];
  if (Shape(output.shape) != shape) {
    // `.sizes = {2, 2}` is the list 2, 0.
    const bool only_it_is_empty = is_empty(shape) && !is_empty(tensors[kInput].shape);
    refuse("the output has shape ", output.shape, ", expected ", shape,
           only_it_is_empty ? kCountComesFirst : "");
  }
  if (output.dtype != dtype) {
    refuse("the output has dtype ", halops_dtype_name(output.dtype), ", expected ", halops_dtype_name(dtype));
  }
  if (is_empty(output)) return false;
  if (may_overlap_itself(output))
    refuse("the output overlaps itself, expected strides that keep its elements apart");
  return true;
}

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
    if (!part.steps.empty()) expect_usable(data_of(part), part.operands, device != nullptr);
  }
  std::unique_ptr<Workspace> workspace = workspaces ? workspaces->take() : std::make_unique<Workspace>();
  workspace->begin_run(context.scratch);
  for (const Part& part : parts) {
    for (const Step& step : part.steps) step.run(data_of(part), context, *workspace);
  }
  if (workspaces) workspaces->keep(std::move(workspace));
}
