// Picks the kernel that applies a resize's tables of taps.
#ifndef HALOPS_OPERATORS_RESIZE_FILTER_H
#define HALOPS_OPERATORS_RESIZE_FILTER_H

#include "execution/step.h"
#include "plan/tap_table.h"

namespace halops::glue {

struct Filtering {
  Image input, output;
  halops_dtype input_dtype, output_dtype;
  Spatial<tables::TapTable> taps;
  bool alpha = false;
  // With either of these the order of the passes shows: x goes first, unless `y_first` is set.
  bool clips = false;
  bool rounds = false;
  bool y_first = false;
};

Step filter_step(Filtering filtering, halops_target target);

}  // namespace halops::glue

#endif
