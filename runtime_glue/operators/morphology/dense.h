// Picks a CPU's tuned kernel for images that it can take as they are.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_DENSE_H
#define HALOPS_OPERATORS_MORPHOLOGY_DENSE_H

#include "operators/common/candidates.h"
#include "operators/morphology/steps.h"

namespace halops::glue {

// It refers to the job, which must outlive it.
Offer<Link> dense_offer(const Dilation& job, const Machine& machine);

// The least row that a mask's own kernels take, in pixels. 0 if there are none for the type.
int64_t least_chain_width(const Dilation& job, const Machine& machine);

}  // namespace halops::glue

#endif
