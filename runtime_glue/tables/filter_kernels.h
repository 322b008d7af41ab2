// The shapes of resize's filters.
#ifndef HALOPS_TABLES_FILTER_KERNELS_H
#define HALOPS_TABLES_FILTER_KERNELS_H

#include "halops/options.h"

namespace halops::tables {

struct FilterKernel {
  double radius;
  double (*weight)(double t, double cubic_coeff_a);
  bool has_jump;  // Where it is cut off, so that rounding error in `t` would show.
};

// For any mode but nearest and area.
FilterKernel filter_kernel(halops_resize_mode mode);

}  // namespace halops::tables

#endif
