#include "tables/filter_kernels.h"

#include <algorithm>
#include <cmath>

namespace halops::tables {
namespace {

constexpr double kPi = 3.14159265358979323846;

// Exactly zero at whole numbers, so that such a tap is dropped and spreads no NaN.
double sinc(double t) {
  if (t == std::floor(t)) return t == 0 ? 1 : 0;
  return std::sin(t * kPi) / (t * kPi);
}

double triangle(double t, double /*a*/) { return std::max(1 - std::fabs(t), 0.0); }

double keys_cubic(double t, double a) {
  t = std::fabs(t);
  if (t < 1) return ((a + 2) * t - (a + 3)) * t * t + 1;
  return t < 2 ? (((t - 5) * t + 8) * t - 4) * a : 0;
}

template <int kRadius>
double lanczos(double t, double /*a*/) {
  return std::fabs(t) < kRadius ? sinc(t) * sinc(t / kRadius) : 0;
}

double box(double t, double /*a*/) { return t > -0.5 && t <= 0.5 ? 1 : 0; }

// Pillow's constants are float32.
double hamming(double t, double /*a*/) {
  if (t == 0) return 1;
  return std::fabs(t) < 1 ? sinc(t) * (double{0.54F} + double{0.46F} * std::cos(t * kPi)) : 0;
}

double gaussian(double t, double /*a*/) { return std::fabs(t) < 1.5 ? std::exp(-2 * t * t) : 0; }

double mitchell(double t, double /*a*/) {
  t = std::fabs(t);
  if (t < 1) return ((21 * t - 36) * t * t + 16) / 18;
  // Exactly zero where it changes sign, as sinc is.
  return t < 2 && std::fabs(8 - 7 * t) > 1e-13 ? (8 - 7 * t) * (t - 2) * (t - 2) / 18 : 0;
}

}  // namespace

FilterKernel filter_kernel(halops_resize_mode mode) {
  switch (mode) {
    case HALOPS_RESIZE_CUBIC: return {2, keys_cubic, false};
    case HALOPS_RESIZE_LANCZOS3: return {3, lanczos<3>, false};
    case HALOPS_RESIZE_LANCZOS4: return {4, lanczos<4>, false};
    case HALOPS_RESIZE_LANCZOS5: return {5, lanczos<5>, false};
    case HALOPS_RESIZE_BOX: return {0.5, box, true};
    case HALOPS_RESIZE_HAMMING: return {1, hamming, false};
    case HALOPS_RESIZE_GAUSSIAN: return {1.5, gaussian, true};
    case HALOPS_RESIZE_MITCHELL: return {2, mitchell, false};
    default: return {1, triangle, false};
  }
}

}  // namespace halops::tables
