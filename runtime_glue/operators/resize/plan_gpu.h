// Picks the tuned kernel that applies a resize's tables of taps on a GPU.
#ifndef HALOPS_OPERATORS_RESIZE_PLAN_GPU_H
#define HALOPS_OPERATORS_RESIZE_PLAN_GPU_H

#include "operators/resize/planes.h"

namespace halops::glue {

std::optional<Work> filter_on_gpu(const Filtering& job, const Machine& machine);

}  // namespace halops::glue

#endif
