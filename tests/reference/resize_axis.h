// Resize along one axis: its extents, and the input pixels that each output index reads.
#ifndef HALOPS_TESTS_REFERENCE_RESIZE_AXIS_H
#define HALOPS_TESTS_REFERENCE_RESIZE_AXIS_H

#include <cstdint>
#include <vector>

#include "halops/options.h"

namespace halops::test::reference {

// The attributes once `like` has supplied its defaults.
struct ResizeRules {
  explicit ResizeRules(const halops_resize_options& options);

  halops_resize_mode mode;
  halops_like like;
  halops_coordinates coordinates;
  halops_nearest_rounding rounding;
  bool antialias;
  bool exclude_outside;
  double cubic_coeff_a;
};

// The letters are the contract's.
struct ResizeAxis {
  int64_t n;  // Input extent.
  int64_t m;  // Output extent.
  double r;   // Step.
  double q;   // Scale.
  double roi_low = 0;
  double roi_high = 1;
};

struct Tap {
  int64_t index;
  double weight;
};
// Every pixel of a window, those of no weight included. The weights sum to 1.
using Taps = std::vector<Tap>;

bool is_extrapolated(const ResizeRules& rules, const ResizeAxis& axis, int64_t i);
std::vector<int64_t> nearest_indices(const ResizeRules& rules, const ResizeAxis& axis, halops_dtype dtype);
Taps filter_taps(const ResizeRules& rules, const ResizeAxis& axis, int64_t i, bool any_axis_grows);

}  // namespace halops::test::reference

#endif
