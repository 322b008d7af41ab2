#include "operators/resize/query.h"

#include <cmath>

#include "base/elements.h"
#include "base/formula.h"
#include "base/validation.h"
#include "halops_resize_formula.h"

namespace halops::glue {
namespace {

// Whether the framework has a way to pick a nearest pixel under these coordinates.
bool has_nearest(halops_like like, halops_coordinates coordinates) {
  switch (like) {
    case HALOPS_LIKE_ONNX: return true;
    case HALOPS_LIKE_OPENCV: return coordinates == HALOPS_ASYMMETRIC;
    case HALOPS_LIKE_PILLOW12:
    case HALOPS_LIKE_PILLOW13: return coordinates == HALOPS_HALF_PIXEL;
    default:
      return coordinates == HALOPS_ASYMMETRIC || coordinates == HALOPS_HALF_PIXEL ||
             coordinates == HALOPS_ALIGN_CORNERS;
  }
}

halops_coordinates resolve_coordinates(const halops_resize_options& options) {
  const bool nearest = options.mode == HALOPS_RESIZE_NEAREST;
  if (options.coordinates == HALOPS_COORDINATES_UNSET) {
    const bool asymmetric =
        nearest && (options.like == HALOPS_LIKE_PYTORCH || options.like == HALOPS_LIKE_OPENCV);
    return asymmetric ? HALOPS_ASYMMETRIC : HALOPS_HALF_PIXEL;
  }
  if (nearest && !has_nearest(options.like, options.coordinates)) {
    refuse("coordinates is ", chosen_name(options, options.coordinates),
           ", expected ones that nearest has under like=", chosen_name(options, options.like),
           "; like=onnx has all");
  }
  if (options.mode == HALOPS_RESIZE_AREA && options.coordinates != HALOPS_HALF_PIXEL) {
    refuse("coordinates is ", chosen_name(options, options.coordinates),
           ", expected half_pixel for mode area");
  }
  return options.coordinates;
}

void check_combinations(const halops_resize_options& options, const Layout& layout) {
  const bool by_sizes = options.sizes.count > 0;
  if (by_sizes == (options.scales.count > 0)) {
    refuse(by_sizes ? "both sizes and scales are" : "neither sizes nor scales is",
           " given, expected one of them");
  }
  if (!by_sizes && options.keep_aspect_ratio != HALOPS_STRETCH) {
    refuse("keep_aspect_ratio is given with scales, expected sizes");
  }
  if (options.nearest_rounding != HALOPS_ROUNDING_UNSET && options.like != HALOPS_LIKE_ONNX) {
    refuse("nearest_rounding is given with like=", chosen_name(options, options.like),
           ", expected like=onnx");
  }
  if (options.roi.count > 0 && options.coordinates != HALOPS_TF_CROP_AND_RESIZE) {
    refuse("roi is given, expected coordinates=tf_crop_and_resize with it");
  }
  if (!std::isfinite(real_value(options.cubic_coeff_a))) {
    refuse("cubic_coeff_a is ", real_value(options.cubic_coeff_a), ", expected a finite number");
  }
  if (options.alpha == HALOPS_ON && options.mode != HALOPS_RESIZE_NEAREST) {
    layout.require_no_block("alpha");
    if (layout.position(kChannelAxis) == Layout::kAbsent) {
      refuse("alpha is set with layout ", layout.name(), ", expected one with channels");
    }
  }
}

}  // namespace

ResizeQuery query_resize(halops_shape x, const halops_resize_options& options) {
  const Layout layout(options.layout, x);
  check_combinations(options, layout);
  const bool by_sizes = options.sizes.count > 0;
  const Spatial<int64_t> sizes = by_sizes ? layout.sizes(options.sizes, x) : Spatial<int64_t>{};
  const Spatial<double> scales =
      layout.spatial_list("scales", options.scales.values, options.scales.count, 1.0);
  for (const double scale : scales) {
    if (scale <= 0) refuse("scales has ", scale, ", expected positive numbers");
  }

  const ImageExtents input = layout.image_extents(x);
  ResizeQuery query{
      {layout, x}, {}, {}, layout.spatial_pairs("roi", options.roi, 0.0, 1.0), resolve_coordinates(options)};
  const auto output =
      evaluate(halops_resize_formula, {by_sizes ? "sizes" : "scales"}, input, sizes, scales, by_sizes,
               layout.spatial_rank(), options.like, options.keep_aspect_ratio, query.scale);
  query.output = layout.with_image_extents(x, output.data());
  for (int i = 0; i < 3; ++i) {
    // One division where there can be one: 1/(m/n) may be a bit off, and nearest would show it.
    const auto n = static_cast<double>(input[kFirstSpatialAxis + i]);
    const auto m = static_cast<double>(output[kFirstSpatialAxis + i]);
    const bool stretched = by_sizes && options.keep_aspect_ratio == HALOPS_STRETCH;
    query.step[i] = stretched ? n / m : 1 / query.scale[i];
  }
  return query;
}

}  // namespace halops::glue
