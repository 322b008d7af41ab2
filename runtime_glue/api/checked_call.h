// Checks a call's arguments, plans it and runs it.
#ifndef HALOPS_API_CHECKED_CALL_H
#define HALOPS_API_CHECKED_CALL_H

#include "api/package.h"
#include "api/plan.h"

namespace halops::glue {

// An operator's one or two tensors, or preprocess's array of them.
struct Inputs {
  const halops_tensor* first;
  const halops_tensor* second = nullptr;
  int32_t frame_count = 0;
};

halops_context checked_context(const halops_context* context);

halops_status run_call(halops_context* context, OperatorId id, const Inputs& inputs, const void* options,
                       const halops_tensor* output);
halops_status plan_call(halops_context* context, OperatorId id, const Inputs& inputs, const void* options,
                        const halops_tensor* output, halops_plan** plan);

}  // namespace halops::glue

#endif
