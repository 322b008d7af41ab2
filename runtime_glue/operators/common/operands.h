// The tensors of a call, as a planner gets them.
#ifndef HALOPS_OPERATORS_COMMON_OPERANDS_H
#define HALOPS_OPERATORS_COMMON_OPERANDS_H

#include <vector>

#include "execution/task.h"

namespace halops::glue {

bool is_empty(const Shape& shape);

// Refuses a tensor that is not well formed, and clears the strides that are never taken.
halops_tensor checked_tensor(const halops_tensor* pointer, const char* name);

void expect_device(const char* name, halops_device given, const char* whose, halops_device expected);

// The tensors of one call, each checked to be well formed.
struct Operands {
  Operands(const char* input_name, const halops_tensor* input, const halops_tensor* output);
  void add_second(const char* name, const halops_tensor* second);

  bool has(Role role) const { return names[role] != nullptr; }
  int input_count() const { return has(kSecond) ? 2 : 1; }
  const halops_tensor& operator[](Role role) const { return tensors[role]; }

  // Refuses tensors on several devices. If the second input can be a mask, that may be on the CPU.
  void expect_one_device(bool takes_mask) const;
  halops_device device() const { return tensors[kInput].device; }
  bool has_mask_on_cpu() const;

  // Refuses an output of another shape or type. Returns whether there is anything to compute.
  bool expect_output(const halops_shape& shape, halops_dtype dtype) const;

  std::array<const char*, kRoles> names;
  std::array<halops_tensor, kRoles> tensors;
};

// Refuses an output type that the call cannot give, and an input that the kernels cannot compute with, unless
// the call only moves data.
void expect_computable(halops_dtype input, halops_dtype output, bool only_moves, bool may_be_int32 = false);

// One set of inputs and its work. Only preprocess has several, one for each frame, which share the output.
struct Part {
  Operands operands;
  Work work = {};
  bool runs_in_any_order = false;
};
using Parts = std::vector<Part>;

}  // namespace halops::glue

#endif
