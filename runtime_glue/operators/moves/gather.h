// Nearest resize, and any other in which each output is one of the inputs.
#ifndef HALOPS_OPERATORS_MOVES_GATHER_H
#define HALOPS_OPERATORS_MOVES_GATHER_H

#include "operators/moves/columns.h"

namespace halops::glue {

// Output index i of each spatial axis reads input index sources[axis][i].
Step gather_step(const Image& input, const Image& output, const Spatial<Sources>& sources,
                 int64_t element_bytes, const Machine& machine);

}  // namespace halops::glue

#endif
