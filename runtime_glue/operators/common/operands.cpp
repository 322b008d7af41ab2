#include "operators/common/operands.h"

#include <algorithm>
#include <cmath>

#include "base/elements.h"
#include "base/overlap.h"
#include "base/validation.h"

namespace halops::glue {

bool is_empty(const Shape& shape) { return std::find(shape.begin(), shape.end(), 0) != shape.end(); }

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
  const bool empty = is_empty(tensor.shape);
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

Operands::Operands(const char* input_name, const halops_tensor* input, const halops_tensor* output)
    : names{input_name, nullptr, "the output"},
      tensors{checked_tensor(input, input_name), {}, checked_tensor(output, names[kOutput])} {}

void Operands::add_second(const char* name, const halops_tensor* second) {
  names[kSecond] = name;
  tensors[kSecond] = checked_tensor(second, name);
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
  if (is_empty(output.shape)) return false;
  if (may_overlap_itself(output))
    refuse("the output overlaps itself, expected strides that keep its elements apart");
  return true;
}

void expect_computable(halops_dtype input, halops_dtype output, bool only_moves, bool may_be_int32) {
  const bool is_arithmetic = is_floating(input) || (input != HALOPS_BOOL && halops_dtype_size(input) <= 2);
  if (!is_arithmetic && !(only_moves && output == input))
    refuse("x has dtype ", halops_dtype_name(input),
           ", expected a floating type or an integer of 8 or 16 bits");
  if (output != input && output != HALOPS_FLOAT32 && !(may_be_int32 && output == HALOPS_INT32)) {
    refuse("out_dtype is ", halops_dtype_name(output), ", expected x's ", halops_dtype_name(input),
           may_be_int32 ? ", int32" : "", input == HALOPS_FLOAT32 ? "" : " or float32");
  }
}

}  // namespace halops::glue
