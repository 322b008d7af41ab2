// Picks the kernels that apply a resize's tables of taps on a CPU.
#ifndef HALOPS_OPERATORS_RESIZE_PLAN_CPU_H
#define HALOPS_OPERATORS_RESIZE_PLAN_CPU_H

#include "operators/resize/planes.h"

namespace halops::glue {

// resize and preprocess both choose here, and by the whole resize's tables alone, so they give the same
// bytes.
std::optional<Work> filter_planes(const PlaneResize& job, const Machine& machine);

std::optional<Work> filter_on_cpu(const Filtering& job, const Machine& machine);

}  // namespace halops::glue

#endif
