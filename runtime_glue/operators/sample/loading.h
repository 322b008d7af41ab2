// A sampler reads anywhere in its image. Where it reads most of it, another type or a view is cheaper loaded
// whole.
#ifndef HALOPS_OPERATORS_SAMPLE_LOADING_H
#define HALOPS_OPERATORS_SAMPLE_LOADING_H

#include "operators/common/candidates.h"
#include "operators/sample/sampling.h"

namespace halops::glue {

// Declines where gathering from the image as it is costs less. The offer refers to its arguments until it is
// bound.
Offer<Work> sampling_after_loading(const Sampling& job, const Machine& machine);

}  // namespace halops::glue

#endif
