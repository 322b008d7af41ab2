// The taps of resize's filters, and of area.
#include <algorithm>
#include <cmath>

#include "tables/filter_kernels.h"
#include "tables/fixed_point.h"
#include "tables/resize_axis.h"

namespace halops::tables {
namespace {

constexpr double kMargin = 1e-6;  // For a tap that snaps onto the edge of a box.

int64_t whole_above(double value) { return -whole_below(-value); }

// Adds the taps of one output after another, and deals with those outside the axis.
class TapWriter {
 public:
  TapWriter(const ResizeAxis& axis, const ResizeRule& rule, IndexRange outputs)
      : axis_(axis),
        rule_(rule),
        kernel_(filter_kernel(rule.mode)),
        stretch_(rule.antialias || rule.mode == HALOPS_RESIZE_AREA ? std::max(axis.step, 1.0) : 1),
        support_(kernel_.radius * stretch_),
        builder_(outputs.size(), most_taps()) {
    const int64_t period = exact_period();
    const auto shift = static_cast<int32_t>(static_cast<double>(period) * axis.step);
    const IndexRange clear = period == 0 ? IndexRange{} : clear_of_edges();
    for (int64_t i = outputs.begin; i < outputs.end; ++i) {
      if (i - period >= std::max(clear.begin, outputs.begin) && i < clear.end) {
        builder_.repeat_output(period, shift);
        continue;
      }
      const double position = rule.mode == HALOPS_RESIZE_AREA ? add_area(i) : add_filter(i);
      builder_.finish_output(clamped(whole_below(position + 0.5)));
    }
  }

  TapTable table() && { return std::move(builder_).build(); }

 private:
  // Beyond the filter's width, rounding at either end and a widened window may each add one. PyTorch's area
  // goes by the extents alone.
  int64_t most_taps() const {
    const double width =
        std::max(2 * support_ * (1 + kMargin),
                 rule_.mode == HALOPS_RESIZE_AREA
                     ? static_cast<double>(axis_.input_extent) / static_cast<double>(axis_.output_extent)
                     : 0);
    return std::min(whole_below(std::min(width, 0x1p32)) + 3, axis_.input_extent);
  }

  // After how many outputs the weights repeat to the last bit, or 0. With a step in eighths, no position is
  // rounded.
  int64_t exact_period() const {
    const bool is_plain = rule_.coordinates == HALOPS_HALF_PIXEL || rule_.coordinates == HALOPS_ASYMMETRIC;
    if (!is_plain || rule_.mode == HALOPS_RESIZE_AREA || is_tabulated() || axis_.step > 0x1p20) return 0;
    for (int64_t period = 1; period <= 8; period *= 2) {
      const double shift = static_cast<double>(period) * axis_.step;
      if (shift == static_cast<double>(whole_below(shift))) return period;
    }
    return 0;
  }

  // Some of the outputs whose windows lie within the axis.
  IndexRange clear_of_edges() const {
    const double margin = support_ + 2;
    return {whole_above(margin / axis_.step),
            whole_below((static_cast<double>(axis_.input_extent) - margin) / axis_.step)};
  }

  bool is_tabulated() const {
    return rule_.like == HALOPS_LIKE_TENSORFLOW && rule_.mode == HALOPS_RESIZE_CUBIC && !rule_.antialias;
  }

  int64_t clamped(int64_t source) const { return std::clamp<int64_t>(source, 0, axis_.input_extent - 1); }

  void add(int64_t source, double weight) {
    if (!rule_.exclude_outside || source == clamped(source)) builder_.add(clamped(source), weight);
  }

  // Each of these returns the output's position.

  double add_filter(int64_t i) {
    if (rule_.like == HALOPS_LIKE_PILLOW) return add_pillow_filter(i);
    const double position =
        is_tabulated() ? tensorflow_cubic_position(i) : snapped(axis_.position(rule_.coordinates, i));

    const double reach = kernel_.has_jump ? support_ * (1 + kMargin) : support_;
    for (int64_t j = whole_above(position - reach); static_cast<double>(j) <= position + reach; ++j) {
      const double t = (static_cast<double>(j) - position) / stretch_;
      add(j, kernel_.weight(snapped(t), rule_.cubic_coeff_a));
    }
    return position;
  }

  // Pillow's own order of operations, which decides the last bit of a weight and the edges of a box.
  double add_pillow_filter(int64_t i) {
    const double centre = rule_.coordinates == HALOPS_HALF_PIXEL ? (static_cast<double>(i) + 0.5) * axis_.step
                                                                 : axis_.position(rule_.coordinates, i) + 0.5;
    const double inverse_stretch = 1 / stretch_;
    // Pillow has no gaussian, which its window must not cut.
    const double reach = support_ + (rule_.mode == HALOPS_RESIZE_GAUSSIAN ? 1 : 0);
    const int64_t end = whole_below(centre + reach + 0.5);
    for (int64_t j = whole_below(centre - reach + 0.5); j < end; ++j) {
      const double t = (static_cast<double>(j) - centre + 0.5) * inverse_stretch;
      add(j, kernel_.weight(kernel_.has_jump ? t : snapped(t), rule_.cubic_coeff_a));
    }
    return centre - 0.5;
  }

  // TensorFlow looks its cubic up in a table of 1024 phases.
  double tensorflow_cubic_position(int64_t i) const {
    ResizeAxis axis = axis_;
    halops_coordinates coordinates = rule_.coordinates;
    if (coordinates == HALOPS_ALIGN_CORNERS) {
      axis.step = axis.position(coordinates, 1);
      coordinates = HALOPS_ASYMMETRIC;
    }
    axis.step = static_cast<float>(axis.step);
    return std::nearbyint(double{static_cast<float>(axis.position(coordinates, i))} * 1024) / 1024;
  }

  double add_area(int64_t i) {
    const auto index = static_cast<double>(i);
    if (rule_.like == HALOPS_LIKE_PYTORCH) {
      const int64_t n = axis_.input_extent;
      const int64_t m = axis_.output_extent;
      for (int64_t j = i * n / m; j * m < (i + 1) * n; ++j) add(j, 1);
    } else if (rule_.like == HALOPS_LIKE_OPENCV && rule_.any_axis_grows) {
      const double first = std::floor(index * (1 / axis_.scale));
      const float beyond = std::max(static_cast<float>(index + 1 - (first + 1) * axis_.scale), 0.0F);
      const double second_weight = beyond - std::floor(beyond);
      add(static_cast<int64_t>(first), 1 - second_weight);
      add(static_cast<int64_t>(first) + 1, second_weight);
    } else {
      const double from = snapped(index * axis_.step);
      const double to = snapped((index + 1) * axis_.step);
      for (int64_t j = whole_below(from); static_cast<double>(j) < to; ++j) {
        add(j, std::min(to, static_cast<double>(j + 1)) - std::max(from, static_cast<double>(j)));
      }
    }
    return axis_.position(HALOPS_HALF_PIXEL, i);
  }

  const ResizeAxis& axis_;
  const ResizeRule& rule_;
  FilterKernel kernel_;
  double stretch_;
  double support_;
  TapTableBuilder builder_;
};

}  // namespace

TapTable filter_taps(const ResizeAxis& axis, const ResizeRule& rule, IndexRange outputs) {
  return TapWriter(axis, rule, outputs).table();
}

TapTable opencv_linear_taps(const ResizeAxis& axis, bool is_width, IndexRange outputs) {
  const auto rounded = [](float weight) {
    constexpr double kOne = 1 << kOpenCvFractionBits;
    constexpr double kToWhole = 0x1.8p52;  // Adding it rounds to nearest even.
    return (weight * kOne + kToWhole - kToWhole) / kOne;
  };
  const double step = 1 / axis.scale;
  const int64_t last = axis.input_extent - 1;
  TapTable table{2, std::vector<int32_t>(2 * outputs.size()), std::vector<double>(2 * outputs.size())};
  bool only_picks = true;
  for (int64_t i = outputs.begin, entry = 0; i < outputs.end; ++i, entry += 2) {
    const auto position = static_cast<float>((static_cast<double>(i) + 0.5) * step - 0.5);
    const int64_t left = whole_below(position);
    // Along y each product is truncated, so two taps on the edge's row are not the same as one.
    const float fraction = is_width && (left < 0 || left >= last) ? 0 : position - static_cast<float>(left);
    table.weights[entry] = rounded(1 - fraction);
    table.weights[entry + 1] = rounded(fraction);
    const bool picks = table.weights[entry + 1] == 0;
    table.sources[entry] = static_cast<int32_t>(std::clamp<int64_t>(left, 0, last));
    table.sources[entry + 1] = static_cast<int32_t>(std::clamp<int64_t>(picks ? left : left + 1, 0, last));
    only_picks = only_picks && picks;
  }
  if (!only_picks) return table;
  TapTable single = TapTable::identity(outputs.size());
  for (int64_t i = 0; i < outputs.size(); ++i) single.sources[i] = table.sources[2 * i];
  return single;
}

}  // namespace halops::tables
