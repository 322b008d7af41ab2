#include "tables/resize_axis.h"

namespace halops::tables {

double ResizeAxis::position(halops_coordinates coordinates, int64_t i) const {
  const auto n = static_cast<double>(input_extent);
  const auto m = static_cast<double>(output_extent);
  const auto index = static_cast<double>(i);
  const double centre = (index + 0.5) * step;
  switch (coordinates) {
    case HALOPS_HALF_PIXEL_SYMMETRIC: return centre - 0.5 + (n - m * step) / 2;
    case HALOPS_PYTORCH_HALF_PIXEL: return m == 1 ? 0 : centre - 0.5;
    case HALOPS_ALIGN_CORNERS: return m == 1 ? 0 : index * (n - 1) / (m - 1);
    case HALOPS_ASYMMETRIC: return index * step;
    case HALOPS_TF_HALF_PIXEL_FOR_NN: return centre;
    case HALOPS_TF_CROP_AND_RESIZE:
      return (n - 1) * (m == 1 ? (roi_low + roi_high) / 2 : roi_low + index * (roi_high - roi_low) / (m - 1));
    default: return centre - 0.5;
  }
}

IndexRange ResizeAxis::inside(halops_coordinates coordinates) const {
  IndexRange range{0, output_extent};
  if (coordinates != HALOPS_TF_CROP_AND_RESIZE) return range;
  // Positions are monotonic, so those inside are neighbours. An axis may be too long to try each.
  const auto first_not = [&](int64_t low, auto holds) {
    for (int64_t high = output_extent; low < high;) {
      const int64_t middle = low + (high - low) / 2;
      if (holds(snapped(position(coordinates, middle)))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  const auto last = static_cast<double>(input_extent - 1);
  range.begin = first_not(0, [&](double source) { return roi_high >= roi_low ? source < 0 : source > last; });
  range.end = first_not(range.begin, [&](double source) { return source >= 0 && source <= last; });
  return range;
}

}  // namespace halops::tables
