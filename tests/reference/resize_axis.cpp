#include "reference/resize_axis.h"

#include <algorithm>
#include <cmath>

#include "reference/element.h"
#include "reference/filters.h"

namespace halops::test::reference {
namespace {

constexpr double kSnapDistance = 1e-9;
constexpr double kNoWeight = 1e-12;  // What is left of a zero of sin(pi t) in float64.

double real(int64_t value) { return static_cast<double>(value); }
float single(int64_t value) { return static_cast<float>(value); }
float single(double value) { return static_cast<float>(value); }
int64_t floor_index(double value) { return static_cast<int64_t>(std::floor(value)); }
int64_t ceil_index(double value) { return static_cast<int64_t>(std::ceil(value)); }
int64_t clamped(int64_t index, const ResizeAxis& axis) { return std::clamp<int64_t>(index, 0, axis.n - 1); }

double snapped(double value, double distance = kSnapDistance) {
  const double half = std::round(value * 2) / 2;
  return std::abs(value - half) <= distance ? half : value;
}

double source_position(halops_coordinates coordinates, const ResizeAxis& axis, int64_t index) {
  const double i = real(index);
  const double n = real(axis.n);
  const double m = real(axis.m);
  const double half_pixel = (i + 0.5) * axis.r - 0.5;
  switch (coordinates) {
    case HALOPS_HALF_PIXEL_SYMMETRIC: return half_pixel + (n - m * axis.r) / 2;
    case HALOPS_PYTORCH_HALF_PIXEL: return axis.m == 1 ? 0 : half_pixel;
    case HALOPS_ALIGN_CORNERS: return axis.m == 1 ? 0 : i * (n - 1) / (m - 1);
    case HALOPS_ASYMMETRIC: return i * axis.r;
    case HALOPS_TF_HALF_PIXEL_FOR_NN: return (i + 0.5) * axis.r;
    case HALOPS_TF_CROP_AND_RESIZE:
      if (axis.m == 1) return (n - 1) * (axis.roi_low + axis.roi_high) / 2;
      return (n - 1) * (axis.roi_low + i * (axis.roi_high - axis.roi_low) / (m - 1));
    default: return half_pixel;
  }
}

// ---- Nearest ----

double onnx_position(halops_coordinates coordinates, const ResizeAxis& axis, int64_t index) {
  const float i = single(index);
  const float q = single(axis.q);
  switch (coordinates) {
    case HALOPS_HALF_PIXEL: return (i + 0.5F) / q - 0.5F;
    case HALOPS_PYTORCH_HALF_PIXEL: return axis.m == 1 ? 0 : (i + 0.5F) / q - 0.5F;
    case HALOPS_ASYMMETRIC: return i / q;
    case HALOPS_TF_HALF_PIXEL_FOR_NN: return (i + 0.5F) / q;
    case HALOPS_ALIGN_CORNERS: return axis.m == 1 ? 0 : i * single(axis.n - 1) / single(axis.m - 1);
    default: return snapped(source_position(coordinates, axis, index));
  }
}

int64_t onnx_nearest(const ResizeRules& rules, const ResizeAxis& axis, int64_t i) {
  constexpr double kTieDistance = 1e-6;
  const double c = onnx_position(rules.coordinates, axis, i);
  switch (rules.rounding) {
    case HALOPS_ROUND_FLOOR: return floor_index(c);
    case HALOPS_ROUND_CEIL: return ceil_index(c);
    case HALOPS_ROUND_PREFER_CEIL: return floor_index(snapped(c, kTieDistance) + 0.5);
    default: return ceil_index(snapped(c, kTieDistance) - 0.5);
  }
}

int64_t float32_nearest(halops_coordinates coordinates, const ResizeAxis& axis, int64_t index) {
  const float i = single(index);
  switch (coordinates) {
    case HALOPS_ASYMMETRIC: return floor_index(i * single(axis.r));
    case HALOPS_ALIGN_CORNERS:
      return axis.m == 1 ? 0 : floor_index(i * (single(axis.n - 1) / single(axis.m - 1)) + 0.5F);
    default: return floor_index((i + 0.5F) * single(axis.r));
  }
}

// ---- Filters ----

double sinc(double t) { return t == 0 ? 1 : std::sin(M_PI * t) / (M_PI * t); }

// The two float32 constants add up to a little over 1, but Pillow's centre is exactly 1.
double hamming(double t) { return t == 0 ? 1 : sinc(t) * (0.54F + 0.46F * std::cos(M_PI * t)); }

double mitchell(double t) {
  const double x = std::abs(t);
  if (x < 1) return (21 * x * x * x - 36 * x * x + 16) / 18;
  return x < 2 ? (-7 * x * x * x + 36 * x * x - 60 * x + 32) / 18 : 0;
}

double radius(halops_resize_mode mode) {
  switch (mode) {
    case HALOPS_RESIZE_BOX: return 0.5;
    case HALOPS_RESIZE_GAUSSIAN: return 1.5;
    case HALOPS_RESIZE_CUBIC:
    case HALOPS_RESIZE_MITCHELL: return 2;
    case HALOPS_RESIZE_LANCZOS3: return 3;
    case HALOPS_RESIZE_LANCZOS4: return 4;
    case HALOPS_RESIZE_LANCZOS5: return 5;
    default: return 1;
  }
}

// The box and the Gaussian end in a step, so that it matters which side of it a tap is on.
bool covers(halops_resize_mode mode, double t) {
  if (mode == HALOPS_RESIZE_BOX) return -0.5 < t && t <= 0.5;
  if (mode == HALOPS_RESIZE_GAUSSIAN) return std::abs(t) < 1.5;
  return std::abs(t) <= radius(mode) + kSnapDistance;
}

double weight(const ResizeRules& rules, double t) {
  const bool inside = std::abs(t) < radius(rules.mode);
  switch (rules.mode) {
    case HALOPS_RESIZE_LINEAR: return triangle(t);
    case HALOPS_RESIZE_CUBIC: return keys_cubic(t, rules.cubic_coeff_a);
    case HALOPS_RESIZE_MITCHELL: return mitchell(t);
    case HALOPS_RESIZE_BOX: return 1;
    case HALOPS_RESIZE_GAUSSIAN: return std::exp(-2 * t * t);
    case HALOPS_RESIZE_HAMMING: return inside ? hamming(t) : 0;
    default: return inside ? sinc(t) * sinc(t / radius(rules.mode)) : 0;
  }
}

// TensorFlow looks its cubic weights up in a table of 1024 steps to the pixel.
double tensorflow_cubic_position(halops_coordinates coordinates, ResizeAxis axis, int64_t i) {
  if (coordinates == HALOPS_ALIGN_CORNERS && axis.m > 1) {
    // There the step is that from corner to corner.
    axis.r = real(axis.n - 1) / real(axis.m - 1);
    coordinates = HALOPS_ASYMMETRIC;
  }
  axis.r = single(axis.r);
  return std::rint(double{single(source_position(coordinates, axis, i))} * 1024) / 1024;
}

double stretch(const ResizeRules& rules, const ResizeAxis& axis) {
  return rules.antialias ? std::max(axis.r, 1.0) : 1;
}

Taps kernel_taps(const ResizeRules& rules, const ResizeAxis& axis, int64_t i) {
  const bool tabulated =
      rules.like == HALOPS_LIKE_TENSORFLOW && rules.mode == HALOPS_RESIZE_CUBIC && !rules.antialias;
  const double c = tabulated ? tensorflow_cubic_position(rules.coordinates, axis, i)
                             : source_position(rules.coordinates, axis, i);
  const double s = stretch(rules, axis);
  const double reach = radius(rules.mode) * s;
  Taps taps;
  for (int64_t j = floor_index(c - reach); j <= ceil_index(c + reach); ++j) {
    const double t = snapped((real(j) - c) / s);
    if (covers(rules.mode, t)) taps.push_back({j, weight(rules, t)});
  }
  return taps;
}

Taps pillow_taps(const ResizeRules& rules, const ResizeAxis& axis, int64_t i) {
  const double centre = (real(i) + 0.5) * axis.r;
  const double s = stretch(rules, axis);
  const double reach = radius(rules.mode) * s;
  const bool box = rules.mode == HALOPS_RESIZE_BOX;
  const int64_t begin = floor_index(centre - reach + 0.5) - (box ? 0 : 1);
  const int64_t end = floor_index(centre + reach + 0.5) + (box ? 0 : 1);
  Taps taps;
  for (int64_t j = begin; j < end; ++j) {
    const double t = (real(j) - centre + 0.5) * (1 / s);
    if (covers(rules.mode, t)) taps.push_back({j, weight(rules, t)});
  }
  return taps;
}

Taps overlap_taps(const ResizeAxis& axis, int64_t i) {
  const double begin = real(i) * axis.r;
  const double end = real(i + 1) * axis.r;
  Taps taps;
  for (int64_t j = floor_index(snapped(begin)); j < ceil_index(snapped(end)); ++j) {
    taps.push_back({j, std::min(real(j + 1), end) - std::max(real(j), begin)});
  }
  return taps;
}

Taps pytorch_area_taps(const ResizeAxis& axis, int64_t i) {
  Taps taps;
  for (int64_t j = i * axis.n / axis.m; j * axis.m < (i + 1) * axis.n; ++j) taps.push_back({j, 1});
  return taps;
}

Taps opencv_growing_area_taps(const ResizeAxis& axis, int64_t i) {
  const int64_t f = floor_index(real(i) * (1 / axis.q));
  const double past = std::max(0.0F, single(real(i + 1) - real(f + 1) * axis.q));
  const double second = past - std::floor(past);
  return {{f, 1 - second}, {f + 1, second}};
}

Taps unscaled_taps(const ResizeRules& rules, const ResizeAxis& axis, int64_t i, bool any_axis_grows) {
  if (rules.mode != HALOPS_RESIZE_AREA) {
    return rules.like == HALOPS_LIKE_PILLOW ? pillow_taps(rules, axis, i) : kernel_taps(rules, axis, i);
  }
  if (rules.like == HALOPS_LIKE_PYTORCH) return pytorch_area_taps(axis, i);
  if (rules.like == HALOPS_LIKE_OPENCV && any_axis_grows) return opencv_growing_area_taps(axis, i);
  return overlap_taps(axis, i);
}

bool switched(halops_switch setting, bool fallback) {
  return setting == HALOPS_SWITCH_UNSET ? fallback : setting == HALOPS_ON;
}

halops_coordinates coordinates_of(const halops_resize_options& options) {
  if (options.coordinates != HALOPS_COORDINATES_UNSET) return options.coordinates;
  const bool truncates = options.like == HALOPS_LIKE_PYTORCH || options.like == HALOPS_LIKE_OPENCV;
  return options.mode == HALOPS_RESIZE_NEAREST && truncates ? HALOPS_ASYMMETRIC : HALOPS_HALF_PIXEL;
}

}  // namespace

ResizeRules::ResizeRules(const halops_resize_options& options)
    : mode(options.mode),
      like(options.like == HALOPS_LIKE_PILLOW12 ? HALOPS_LIKE_PILLOW : options.like),
      coordinates(coordinates_of(options)),
      rounding(options.nearest_rounding),
      antialias(switched(options.antialias, like == HALOPS_LIKE_PILLOW)) {
  const bool as_pillow = like == HALOPS_LIKE_PILLOW || (like == HALOPS_LIKE_PYTORCH && antialias) ||
                         (like == HALOPS_LIKE_TENSORFLOW && coordinates == HALOPS_HALF_PIXEL);
  exclude_outside = switched(options.exclude_outside,
                             as_pillow || (like == HALOPS_LIKE_OPENCV && options.mode == HALOPS_RESIZE_AREA));
  cubic_coeff_a = value_or(options.cubic_coeff_a, as_pillow ? -0.5 : -0.75);
}

bool is_extrapolated(const ResizeRules& rules, const ResizeAxis& axis, int64_t i) {
  if (rules.coordinates != HALOPS_TF_CROP_AND_RESIZE) return false;
  const double c = snapped(source_position(rules.coordinates, axis, i));
  return c < 0 || c > real(axis.n - 1);
}

std::vector<int64_t> nearest_indices(const ResizeRules& rules, const ResizeAxis& axis, halops_dtype dtype) {
  std::vector<int64_t> indices;
  double running_sum = axis.r / 2;
  for (int64_t i = 0; i < axis.m; ++i) {
    int64_t index = 0;
    switch (rules.like) {
      case HALOPS_LIKE_ONNX: index = onnx_nearest(rules, axis, i); break;
      case HALOPS_LIKE_OPENCV: index = floor_index(real(i) * (1 / axis.q)); break;
      case HALOPS_LIKE_PILLOW:
        index = floor_index(dtype == HALOPS_UINT16 ? (real(i) + 0.5) * axis.r : running_sum);
        break;
      default: index = float32_nearest(rules.coordinates, axis, i); break;
    }
    indices.push_back(clamped(index, axis));
    running_sum += axis.r;
  }
  return indices;
}

Taps filter_taps(const ResizeRules& rules, const ResizeAxis& axis, int64_t i, bool any_axis_grows) {
  Taps taps;
  double total = 0;
  for (const Tap& tap : unscaled_taps(rules, axis, i, any_axis_grows)) {
    const int64_t index = clamped(tap.index, axis);
    if (index != tap.index && rules.exclude_outside) continue;
    if (taps.empty() || taps.back().index != index) taps.push_back({index, 0});
    taps.back().weight += tap.weight;
    total += tap.weight;
  }
  if (std::abs(total) < kNoWeight) {
    return {{clamped(floor_index(source_position(rules.coordinates, axis, i) + 0.5), axis), 1}};
  }
  for (Tap& tap : taps) tap.weight /= total;
  return taps;
}

}  // namespace halops::test::reference
