// Copies and fills between any two views, for pad, the rearrangements, resize and the loaders.
#ifndef HALOPS_OPERATORS_MOVES_COPY_H
#define HALOPS_OPERATORS_MOVES_COPY_H

#include <cstdint>
#include <optional>

#include "execution/step.h"

namespace halops::glue {

Step copy_step(Axes axes, int64_t element_bytes, const Machine& machine);

// Fills part of the output with these bits, or with the second input's one element if there are none.
Step fill_step(Axes axes, int64_t element_bytes, std::optional<uint64_t> bits, const Machine& machine);

}  // namespace halops::glue

#endif
