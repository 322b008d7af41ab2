#include "draw/resize.h"

#include <algorithm>
#include <cmath>

#include "draw/contents.h"
#include "draw/draw.h"
#include "draw/shapes.h"
#include "halops/halops.hpp"

namespace halops::test {
namespace {

enum class Ratio { kAny, kWholeGrowth, kWholeShrink, kUnchanged, kSteepShrink };

Ratio draw_ratio(Random& random) {
  if (random.chance(0.5)) return Ratio::kAny;
  return random.pick({Ratio::kWholeGrowth, Ratio::kWholeGrowth, Ratio::kWholeGrowth, Ratio::kWholeShrink,
                      Ratio::kWholeShrink, Ratio::kUnchanged, Ratio::kSteepShrink});
}

void draw_sizes_or_scales(Random& random, const Planes& planes, const Stretch& stretch,
                          halops_resize_options& options) {
  const Extents shape = planes.shape(stretch.from);
  if (random.chance(0.25) && product(stretch.to) > 0) {
    const bool uneven = random.chance(0.5);
    std::vector<double> scales;
    for (size_t k = 0; k < stretch.to.size(); ++k) {
      const double m = static_cast<double>(stretch.to[k]) + (uneven ? random.real(0, 0.9) : 0);
      scales.push_back(m / static_cast<double>(stretch.from[k]));
    }
    options.scales = reals(planes.list(random, scales, std::vector<double>(shape.size(), 1)));
  } else if (random.chance(0.1) && product(stretch.to) > 0) {
    options.sizes = ints(stretch.to);
    options.keep_aspect_ratio = random.pick({HALOPS_NOT_LARGER, HALOPS_NOT_SMALLER});
  } else {
    options.sizes = ints(planes.list(random, stretch.to, shape));
  }
}

void draw_crop(Random& random, const Planes& planes, const Stretch& stretch, halops_dtype out_dtype,
               halops_resize_options& options) {
  std::vector<double> lows;
  std::vector<double> highs;
  while (lows.size() < stretch.from.size()) {
    lows.push_back(random.pick({0.0, 0.25, random.real(-0.3, 0.5), random.real(0, 1.2)}));
    highs.push_back(random.pick({1.0, 0.75, random.real(0.5, 1.3), random.real(-0.2, 1)}));
  }
  if (random.chance(0.3)) {
    const Extents shape = planes.shape(stretch.from);
    const Layout layout(planes.layout, shape);
    lows = layout.with_spatial(std::vector<double>(shape.size(), 0), lows);
    highs = layout.with_spatial(std::vector<double>(shape.size(), 1), highs);
  }
  lows.insert(lows.end(), highs.begin(), highs.end());
  options.roi = reals(lows);
  options.extrapolation_value = draw_number(random, out_dtype);
}

// Only the combinations that the contract has a formula for.
halops_coordinates draw_coordinates(Random& random, const halops_resize_options& options) {
  const bool nearest = options.mode == HALOPS_RESIZE_NEAREST;
  if (options.mode == HALOPS_RESIZE_AREA || random.chance(0.45)) return HALOPS_COORDINATES_UNSET;
  if (options.like >= HALOPS_LIKE_PILLOW12) return HALOPS_HALF_PIXEL;
  if (nearest && options.like == HALOPS_LIKE_OPENCV) return HALOPS_ASYMMETRIC;
  if (nearest && options.like != HALOPS_LIKE_ONNX) {
    return random.pick({HALOPS_HALF_PIXEL, HALOPS_ASYMMETRIC, HALOPS_ALIGN_CORNERS});
  }
  return random.enumerator(HALOPS_HALF_PIXEL, HALOPS_TF_CROP_AND_RESIZE);
}

void draw_filter(Random& random, halops_resize_options& options) {
  options.mode = random.chance(0.5)
                     ? random.pick({HALOPS_RESIZE_LINEAR, HALOPS_RESIZE_LINEAR, HALOPS_RESIZE_CUBIC})
                     : random.enumerator(HALOPS_RESIZE_CUBIC, HALOPS_RESIZE_MITCHELL);
  if (random.chance(0.45)) options.antialias = random.pick({HALOPS_ON, HALOPS_ON, HALOPS_OFF});
  if (random.chance(0.2)) options.exclude_outside = random.pick({HALOPS_ON, HALOPS_OFF});
  if (random.chance(0.2)) options.cubic_coeff_a = number(random.pick({-0.5, -0.75, -1.0, 0.0, -0.6}));
}

Call draw_resize(Random& random, Size size, bool nearest) {
  // Pictures with alpha have kernels of their own.
  const bool rgba = random.chance(0.08);
  const size_t axes = rgba ? 2 : random.pick({1, 2, 2, 2, 2, 2, 3});
  const Planes planes = rgba ? Planes{"NHWC", random.between(1, 2), 4}
                             : draw_planes(random, size, draw_layout(random, axes, /*may_be_blocked=*/true));
  const Stretch stretch = draw_stretch(random, size, axes, planes.count());
  const halops_dtype dtype = rgba      ? HALOPS_UINT8
                             : nearest ? draw_any_dtype(random)
                                       : draw_arithmetic_dtype(random);

  auto options = defaults<halops_resize_options>();
  options.layout = planes.attribute(random);
  options.like = random.enumerator(HALOPS_LIKE_ONNX, HALOPS_LIKE_PILLOW13);
  options.out_dtype = draw_out_dtype(random, dtype);
  if (rgba || (planes.channels > 1 && !planes.has('c') && is_arithmetic(dtype) && random.chance(0.15))) {
    options.alpha = HALOPS_ON;
  } else if (random.chance(0.3)) {
    options.alpha = HALOPS_OFF;
  }
  draw_mode(random, nearest, options);
  draw_sizes_or_scales(random, planes, stretch, options);
  const halops_dtype out_dtype = output_type(dtype, options.out_dtype);
  if (options.coordinates == HALOPS_TF_CROP_AND_RESIZE)
    draw_crop(random, planes, stretch, out_dtype, options);

  Call call{{Operator::kResize, options},
            {{dtype, planes.shape(stretch.from), out_dtype == dtype ? fill_bits : fill_noise}}};
  if (!nearest) draw_filter_content(random, call);
  return call;
}

// uint8 as cv2.resize takes it, which has arithmetic and kernels of its own.
Call draw_as_opencv(Random& random, Size size) {
  const Planes planes{"NHWC", random.between(1, 2), random.pick({1, 1, 2, 3, 3, 4, 4, 5})};
  Stretch stretch = draw_stretch(random, size, 2, planes.count());
  auto options = defaults<halops_resize_options>();
  options.layout = "NHWC";
  options.like = HALOPS_LIKE_OPENCV;
  if (random.chance(0.5)) {
    options.mode = random.pick({HALOPS_RESIZE_LINEAR, HALOPS_RESIZE_AREA});
    options.scales = reals({0.5, 0.5});
    for (size_t k = 0; k < 2; ++k)
      stretch.from[k] = 2 * std::max<int64_t>(stretch.to[k], 1) + random.pick({0, 0, 1});
  } else {
    draw_sizes_or_scales(random, planes, stretch, options);
  }
  Call call{{Operator::kResize, options}, {{HALOPS_UINT8, planes.shape(stretch.from), fill_bits}}};
  draw_filter_content(random, call);
  return call;
}

}  // namespace

// Starts from the output's extents, since those decide the tails of the vector loops.
Stretch draw_stretch(Random& random, Size size, size_t axes, int64_t planes) {
  Stretch stretch;
  Ratio ratio = draw_ratio(random);
  int64_t factor = random.between(2, 4);
  for (const int64_t extent : draw_spatial_extents(random, size, axes, planes)) {
    if (random.chance(0.3)) ratio = draw_ratio(random);
    if (random.chance(0.2)) factor = random.between(2, 8);
    int64_t n = std::max<int64_t>(extent, 1);
    int64_t m = extent;
    switch (ratio) {
      case Ratio::kAny: n = std::llround(static_cast<double>(n) * random.ratio(0.12, 6) + 0.5); break;
      case Ratio::kWholeGrowth:
        n = (n + factor - 1) / factor;
        m = n * factor;
        break;
      case Ratio::kWholeShrink: n *= factor; break;
      case Ratio::kUnchanged: break;
      case Ratio::kSteepShrink:
        n = std::max(n * random.between(2, 12), random.between(1, 1500));
        m = std::llround(static_cast<double>(n) / random.ratio(16, 1500) + 0.5);
        break;
    }
    stretch.from.push_back(n);
    stretch.to.push_back(m);
  }
  return stretch;
}

void draw_mode(Random& random, bool nearest, halops_resize_options& options) {
  if (nearest) {
    options.mode = HALOPS_RESIZE_NEAREST;
    if (options.like == HALOPS_LIKE_ONNX) {
      options.nearest_rounding = random.enumerator(HALOPS_ROUNDING_UNSET, HALOPS_ROUND_CEIL);
    }
  } else {
    draw_filter(random, options);
  }
  options.coordinates = draw_coordinates(random, options);
}

Call draw_filtered_resize(Random& random, Size size) {
  return draw_until_sized(size, [&] {
    return random.chance(0.1) ? draw_as_opencv(random, size) : draw_resize(random, size, /*nearest=*/false);
  });
}

Call draw_nearest_resize(Random& random, Size size) {
  return draw_until_sized(size, [&] { return draw_resize(random, size, /*nearest=*/true); });
}

}  // namespace halops::test
