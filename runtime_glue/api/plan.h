// A plan: the work of a call, and the tensors that it fits.
#ifndef HALOPS_API_PLAN_H
#define HALOPS_API_PLAN_H

#include <memory>

#include "halops/halops.h"
#include "operators/common/operands.h"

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
