#include "reference/sampler.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "reference/filters.h"
#include "reference/layout.h"

namespace halops::test::reference {
namespace {

constexpr int64_t kOutside = -1;
constexpr size_t kMaxAxes = 3;
constexpr double kFarOutside = 4;     // No tap reaches the image from this many pixels away.
constexpr double kVagueError = 0.25;  // With more error than this, a position says nothing about its pixel.

// A position as given, and at the two ends of its error.
using Spread = std::array<double, 3>;

// One pixel of a window, with its weight at the exact position and with each axis at each end of its error.
struct Tap {
  int64_t offset = 0;
  double weight = 1;
  std::array<double, 2 * kMaxAxes> shifted{1, 1, 1, 1, 1, 1};
  Taint worst = Taint::kNan;  // The worst that its weight lets through.
};

// The pixels that one output pixel reads in each channel.
struct Window {
  enum class Kind { kTaps, kFill, kVague };
  Kind kind = Kind::kTaps;
  std::vector<Tap> taps;
};

class Sampler {
 public:
  Sampler(const Array& x, const Extents& out_shape, const halops_grid_sample_options& options,
          const Locate& locate)
      : x_(x),
        out_shape_(out_shape),
        options_(options),
        locate_(locate),
        in_(options.layout, x.shape),
        extents_(in_.spatial_extents()),
        strides_(in_.spatial_strides()),
        out_dtype_(output_type(x.dtype, options.out_dtype)),
        fill_(value_or(options.fill, 0)),
        is_constant_(x.is_constant()) {}

  Moved nearest() const {
    Moved y{Array(out_dtype_, out_shape_)};
    const Bits fill = encode(out_dtype_, options_.fill);
    for_each_output([&](const Window& window, int64_t plane, int64_t offset) {
      const auto read = [&](const Tap& tap) {
        return tap.offset == kOutside ? fill : x_.moved(plane + tap.offset, out_dtype_);
      };
      y.array.bits[offset] = window.kind == Window::Kind::kTaps ? read(window.taps.front()) : fill;
      if (window.kind == Window::Kind::kVague) y.ties[offset] = {};
      if (window.kind != Window::Kind::kTaps || window.taps.size() == 1) return;
      for (const Tap& tap : window.taps) y.ties[offset].push_back(read(tap));
    });
    return y;
  }

  Computed interpolated() const {
    std::vector<double> values(x_.size());
    for (int64_t offset = 0; offset < x_.size(); ++offset) values[offset] = x_.at(offset);
    Computed y(product(out_shape_));
    for_each_output([&](const Window& window, int64_t plane, int64_t offset) {
      switch (window.kind) {
        case Window::Kind::kTaps: y[offset] = weighted_sum(window.taps, values.data() + plane); break;
        case Window::Kind::kFill: y[offset] = Range::exactly(round_to(out_dtype_, fill_)); break;
        case Window::Kind::kVague: y[offset] = Range::anything(); break;
      }
    });
    return y;
  }

 private:
  bool reflects() const { return options_.padding_mode == HALOPS_PADDING_REFLECTION; }

  // Calls `visit(window, input plane's offset, output offset)` for every output element.
  template <typename Visit>
  void for_each_output(Visit visit) const {
    const Layout out(options_.layout, out_shape_);
    const Extents out_strides = out.spatial_strides();
    for (int64_t image = 0; image < out.extent('N'); ++image) {
      std::vector<std::pair<int64_t, int64_t>> planes;
      for (int64_t channel = 0; channel < out.channels(); ++channel) {
        planes.emplace_back(in_.plane_offset(image, channel), out.plane_offset(image, channel));
      }
      for_each_index(out.spatial_extents(), [&](const Extents& pixel) {
        const Window window = window_at(image, pixel);
        for (const auto& [from, to] : planes) visit(window, from, to + dot(pixel, out_strides));
      });
    }
  }

  // Where the padding mode takes a position or a tap.
  double padded(double p, double n) const {
    if (options_.padding_mode == HALOPS_PADDING_ZEROS) return p;
    if (reflects()) {
      const double low = options_.align_corners ? 0 : -0.5;
      const double span = options_.align_corners ? n - 1 : n;
      p = span == 0 ? 0 : low + std::abs(std::remainder(p - low, 2 * span));
    }
    return std::clamp(p, 0.0, n - 1);
  }

  // Folding a position, and splitting it into pixel and fraction, round too.
  double total_error(const Position& p, double n) const {
    const double magnitude = std::abs(p.value) + 2 * n;
    if (std::isinf(p.value) || (p.error == 0 && is_exact_in_float32(p.value, magnitude))) return 0;
    if (reflects()) return p.error + 2 * kFloat32Rounding * magnitude;
    return p.error + (options_.mode == HALOPS_SAMPLE_NEAREST ? 0 : kFloat32Rounding);
  }

  Window window_at(int64_t image, const Extents& pixel) const {
    Window window{Window::Kind::kTaps, {Tap()}};
    for (size_t axis = 0; axis < extents_.size(); ++axis) {
      const Position p = locate_(image, pixel, axis);
      const auto n = static_cast<double>(extents_[axis]);
      if (std::isnan(p.value) || (std::isinf(p.value) && reflects())) return {Window::Kind::kFill, {}};
      const double error = total_error(p, n);
      Spread spread{p.value, p.value - error, p.value + error};
      if (!reflects()) {
        for (double& position : spread) position = std::clamp(position, -kFarOutside, n + kFarOutside);
      }
      if (error > kVagueError && (reflects() || spread[1] != spread[2])) {
        window.kind = Window::Kind::kVague;
      } else {
        window.taps = extended(window.taps, axis, spread);
      }
    }
    return window;
  }

  double kernel(double t) const {
    return options_.mode == HALOPS_SAMPLE_CUBIC ? keys_cubic(t, -0.75) : triangle(t);
  }

  // The product of a window over the earlier axes and the taps of one more.
  std::vector<Tap> extended(const std::vector<Tap>& earlier, size_t axis, Spread spread) const {
    const auto n = static_cast<double>(extents_[axis]);
    const bool cubic = options_.mode == HALOPS_SAMPLE_CUBIC;
    const bool nearest = options_.mode == HALOPS_SAMPLE_NEAREST;
    if (!cubic) {
      for (double& position : spread) position = padded(position, n);
    }
    const auto [least, most] = std::minmax({spread[0], spread[1], spread[2]});
    const double radius = cubic ? 2 : 1;
    const auto first = static_cast<int64_t>(nearest ? std::rint(least) : std::ceil(least - radius));
    const auto last = static_cast<int64_t>(nearest ? std::rint(most) : std::floor(most + radius));

    std::vector<Tap> taps;
    taps.reserve(earlier.size() * (last - first + 1));
    for (int64_t j = first; j <= last; ++j) {
      const auto at = static_cast<double>(j);
      const double index = padded(at, n);
      const Spread weights{kernel(at - spread[0]), kernel(at - spread[1]), kernel(at - spread[2])};
      // A cubic weight may also pass through zero between these positions.
      const auto [lightest, heaviest] = std::minmax({weights[0], weights[1], weights[2]});
      const Taint worst = taint_through(lightest, heaviest);
      for (Tap tap : earlier) {
        const bool outside = tap.offset == kOutside || index < 0 || index >= n;
        tap.offset = outside ? kOutside : tap.offset + static_cast<int64_t>(index) * strides_[axis];
        tap.weight *= weights[0];
        for (size_t k = 0; k < tap.shifted.size(); ++k)
          tap.shifted[k] *= weights[k / 2 == axis ? 1 + k % 2 : 0];
        tap.worst = std::min(tap.worst, worst);
        taps.push_back(tap);
      }
    }
    return taps;
  }

  Range weighted_sum(const std::vector<Tap>& taps, const double* plane) const {
    Sum sum;
    std::array<double, 2 * kMaxAxes> shifted{};
    bool reads_fill = false;
    for (const Tap& tap : taps) {
      const Sum term = Sum::of(tap.offset == kOutside ? fill_ : plane[tap.offset]);
      sum.add(term, tap.weight, tap.worst);
      for (size_t k = 0; k < shifted.size(); ++k) shifted[k] += term.value * tap.shifted[k];
      reads_fill = reads_fill || tap.offset == kOutside;
    }
    double position_effect = 0;
    for (size_t k = 0; k < shifted.size(); k += 2) {
      position_effect += std::max(std::abs(shifted[k] - sum.value), std::abs(shifted[k + 1] - sum.value));
    }
    const int integer_error = is_constant_ && !reads_fill ? 0 : 1;
    const auto moved_by = [&](double distance) {
      return tolerated({sum.value + distance, sum.magnitude, sum.taint}, out_dtype_, integer_error);
    };
    return stored_as(out_dtype_,
                     {sum.value, moved_by(-position_effect).low, moved_by(position_effect).high, sum.taint});
  }

  const Array& x_;
  const Extents& out_shape_;
  const halops_grid_sample_options& options_;
  const Locate& locate_;
  Layout in_;
  Extents extents_;
  Extents strides_;
  halops_dtype out_dtype_;
  double fill_;
  bool is_constant_;
};

}  // namespace

bool is_exact_in_float32(double position, double magnitude) {
  const double steps = position * 0x1p8;
  return steps == std::rint(steps) && magnitude < 0x1p14;
}

Expected sample(const Array& x, const Extents& out_shape, const halops_grid_sample_options& options,
                const Locate& locate) {
  const Sampler sampler(x, out_shape, options, locate);
  if (options.mode == HALOPS_SAMPLE_NEAREST) return sampler.nearest();
  return sampler.interpolated();
}

}  // namespace halops::test::reference
