// A table of taps, as morphology's kernels take it.
#ifndef HALOPS_KERNELS_MORPHOLOGY_WINDOW_TAPS_H
#define HALOPS_KERNELS_MORPHOLOGY_WINDOW_TAPS_H

#include <array>

#include "algorithms/morphology.h"
#include "kernels/common/kernel_generator.h"

namespace halops::generators {

// Entries of a table that starts with dx and dy, none of which is above its `reach`.
inline algorithms::WindowTaps window_taps(const Halide::ImageParam& table, const Halide::Expr& first,
                                          const Halide::Expr& count,
                                          const std::array<Halide::Expr, 2>& reach) {
  using algorithms::k;
  const auto offset = [&](int axis) {
    if (Halide::Internal::is_const_zero(reach[axis])) return lambda(k, 0);
    return lambda(k,
                  unsafe_promise_clamped(table(axis, index_into(k, table.dim(1).extent())), 0, reach[axis]));
  };
  return {offset(0), offset(1), first, count};
}

}  // namespace halops::generators

#endif
