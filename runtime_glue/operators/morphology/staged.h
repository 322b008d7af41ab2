// Morphology between a loader and a finisher, for what no tuned kernel takes as it is.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_STAGED_H
#define HALOPS_OPERATORS_MORPHOLOGY_STAGED_H

#include "operators/morphology/dense.h"

namespace halops::glue {

// What every staged call costs beyond its pixels, in cycles: planning it, and calling several kernels.
constexpr double kLeastStagedCycles = 3000;

// Each way to stage the call, with its cost for one image.
std::vector<Offer<Work>> staged_offers(const Dilation& job, const Machine& machine);

}  // namespace halops::glue

#endif
