// The kernels for a few interleaved channels: what each would cost for a resize, and its arguments.
#ifndef HALOPS_OPERATORS_RESIZE_ROW_KERNELS_H
#define HALOPS_OPERATORS_RESIZE_ROW_KERNELS_H

#include "operators/common/candidates.h"
#include "operators/resize/planes.h"
#include "operators/resize/taps.h"

namespace halops::glue {

// Which order is the cheaper for a large uint8 image. The order shows in the last bit, and preprocess gives
// resize's bytes, so this goes by nothing that a crop or a view would change.
bool bytes_go_x_first(const PlaneResize& job);

// Each of these refers to the job and the machine until its offer has been bound.
struct RowsResize {
  const PlaneResize& job;
  Arithmetic arithmetic;
  contracts::Variant variant;
  const Machine& machine;

  Offer<Work> x_first(const char* name) const;
  Offer<Work> as_signals() const;
  Offer<Work> y_first(const char* name) const;
  // With few taps and a large step, their windows would hold little that is wanted.
  Offer<Work> by_pixels() const;
};

}  // namespace halops::glue

#endif
