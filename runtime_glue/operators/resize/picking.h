// Nearest resize between a loader and a finisher.
#ifndef HALOPS_OPERATORS_RESIZE_PICKING_H
#define HALOPS_OPERATORS_RESIZE_PICKING_H

#include "operators/resize/planes.h"

namespace halops::glue {

// For a job in which each output is one of the inputs, and whose tables may lack their weights. Gives nothing
// where one gather from the tensor itself costs less.
std::optional<Work> pick_in_tiles(const Filtering& job, const Machine& machine);

}  // namespace halops::glue

#endif
