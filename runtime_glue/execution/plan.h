// A plan: the steps of a call, and the tensors that they fit.
#ifndef HALOPS_EXECUTION_PLAN_H
#define HALOPS_EXECUTION_PLAN_H

#include <memory>
#include <vector>

#include "execution/step.h"
#include "halops/halops.h"

namespace halops::glue {

// The tensors of one call, each checked to be well formed.
struct Operands {
  Operands(const char* input_name, const halops_tensor* input, const halops_tensor* output);
  // Adds the second input.
  Operands with(const char* name, const halops_tensor* second) const;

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

// One set of inputs and its steps. Only preprocess has several, one for each frame, which share the output.
struct Part {
  Operands operands;
  Steps steps = {};  // The last does the main work.
};
using Parts = std::vector<Part>;

halops_context checked_context(const halops_context* context);

}  // namespace halops::glue

struct halops_plan {
  const char* operation;
  halops::glue::Parts parts;
  halops::glue::Device* device = nullptr;                     // Null on the CPU.
  std::unique_ptr<halops::glue::Workspaces> workspaces = {};  // Only in a plan that the caller keeps.

  // `inputs` are those of each part in turn.

  // Refuses tensors that the plan was not made for.
  void expect_matching(const halops_tensor* inputs, int32_t input_count, const halops_tensor* output) const;
  void run(const halops_tensor* inputs, const halops_tensor& output, const halops_context& context) const;
};

#endif
