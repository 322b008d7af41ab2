// Picks a GPU's tuned kernel for morphology.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_PLAN_GPU_H
#define HALOPS_OPERATORS_MORPHOLOGY_PLAN_GPU_H

#include "operators/morphology/steps.h"

namespace halops::glue {

std::optional<Work> dilate_on_gpu(const Dilation& job, const Machine& machine);

}  // namespace halops::glue

#endif
