// Picks the kernel that applies a resize's tables of taps.
#ifndef HALOPS_OPERATORS_RESIZE_FILTER_H
#define HALOPS_OPERATORS_RESIZE_FILTER_H

#include "execution/step.h"
#include "operators/resize_passes.h"

namespace halops::glue {

struct Filtering : Passes {
  Image input, output;
  halops_dtype input_dtype, output_dtype;
};

Step filter_step(Filtering filtering, halops_target target);

}  // namespace halops::glue

#endif
