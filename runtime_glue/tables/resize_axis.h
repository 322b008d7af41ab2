// What resize does along one axis: the place where each framework's rules live. Plain C++.
#ifndef HALOPS_TABLES_RESIZE_AXIS_H
#define HALOPS_TABLES_RESIZE_AXIS_H

#include <cmath>
#include <cstdint>
#include <vector>

#include "halops/options.h"
#include "tables/tap_table.h"

namespace halops::tables {

// Resize's attributes, with every default settled.
struct ResizeRule {
  halops_resize_mode mode;
  halops_like like;  // Every version of Pillow is HALOPS_LIKE_PILLOW.
  halops_coordinates coordinates;
  halops_nearest_rounding nearest_rounding;
  halops_dtype dtype;
  bool antialias;
  bool exclude_outside;
  double cubic_coeff_a;
  bool any_axis_grows;
};

struct IndexRange {
  int64_t begin, end;
  int64_t size() const { return end - begin; }
};

struct ResizeAxis {
  int64_t input_extent, output_extent;
  double step;   // Input pixels to an output pixel.
  double scale;  // Its inverse, as it was given or divided out.
  double roi_low = 0, roi_high = 1;

  bool operator==(const ResizeAxis& other) const {
    return input_extent == other.input_extent && output_extent == other.output_extent && step == other.step &&
           scale == other.scale && roi_low == other.roi_low && roi_high == other.roi_high;
  }

  // The source position of output i.
  double position(halops_coordinates coordinates, int64_t i) const;

  // The outputs that read the input. Only a crop has others.
  IndexRange inside(halops_coordinates coordinates) const;
};

// The floor of a value within the range of int64. On baseline x86, std::floor is a call.
inline int64_t whole_below(double value) {
  const auto whole = static_cast<int64_t>(value);
  return whole - static_cast<int64_t>(static_cast<double>(whole) > value);
}

// Rounds to a multiple of 1/2 that is within rounding error.
inline double snapped(double position) {
  if (!(std::fabs(position) < 0x1p52)) return position;
  const double nearest_half = static_cast<double>(whole_below(2 * position + 0.5)) / 2;
  return std::fabs(position - nearest_half) <= 1e-9 ? nearest_half : position;
}

std::vector<int32_t> nearest_sources(const ResizeAxis& axis, const ResizeRule& rule, IndexRange outputs);

TapTable filter_taps(const ResizeAxis& axis, const ResizeRule& rule, IndexRange outputs);

// Those of OpenCV's uint8 linear resize, rounded to its fraction bits. Its two axes differ at the edges.
TapTable opencv_linear_taps(const ResizeAxis& axis, bool is_width, IndexRange outputs);

}  // namespace halops::tables

#endif
