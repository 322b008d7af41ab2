#include "plan/resize_axis.h"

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
  const auto is_inside = [&](int64_t i) {
    const double source = snapped(position(coordinates, i));
    return source >= 0 && source <= static_cast<double>(input_extent - 1);
  };
  // Positions are monotonic, so those inside are neighbours.
  while (range.size() > 0 && !is_inside(range.begin)) ++range.begin;
  while (range.size() > 0 && !is_inside(range.end - 1)) --range.end;
  return range;
}

}  // namespace halops::tables
