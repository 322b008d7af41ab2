// The general kernel, which takes any resize.
#ifndef HALOPS_OPERATORS_RESIZE_GENERAL_H
#define HALOPS_OPERATORS_RESIZE_GENERAL_H

#include "operators/resize/planes.h"

namespace halops::glue {

// Puts the spatial axes in this order: the new axis i is the old order[i].
void permute_axes(Filtering& job, const Spatial<int>& order);

// `outer` are further axes to loop over.
Step general_step(Filtering job, const Machine& machine, Axes outer = {});

}  // namespace halops::glue

#endif
