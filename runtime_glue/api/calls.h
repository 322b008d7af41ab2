// Any operator's call, by its descriptor. The C functions and the interfaces in apps/ are thin layers on
// these.
#ifndef HALOPS_API_CALLS_H
#define HALOPS_API_CALLS_H

#include "api/plan.h"
#include "api/query_shape.h"

namespace halops::glue {

// `inputs` are as for query_shape.

halops_status run_operator(halops_context* context, const Descriptor& descriptor, const halops_tensor* inputs,
                           int32_t count, const void* options, const halops_tensor* output);

halops_status plan_operator(halops_context* context, const Descriptor& descriptor,
                            const halops_tensor* inputs, int32_t count, const void* options,
                            const halops_tensor* output, halops_plan** plan);

// For the fixer and the lab, which plan for machines other than this one. It throws its refusals, and uploads
// nothing to a device.
halops_plan plan_for(const Machine& machine, const Descriptor& descriptor, const halops_tensor* inputs,
                     int32_t count, const void* options, const halops_tensor* output);

}  // namespace halops::glue

#endif
