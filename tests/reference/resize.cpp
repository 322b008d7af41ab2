#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "reference/layout.h"
#include "reference/opencv_bytes.h"
#include "reference/reference.h"
#include "reference/resize_axis.h"

namespace halops::test::reference {
namespace {

ResizeAxis scaled_axis(int64_t n, double scale, halops_like like) {
  const auto extent = static_cast<double>(n);
  if (like == HALOPS_LIKE_ONNX) {
    const double q = round_to(HALOPS_FLOAT32, scale);
    return {n, static_cast<int64_t>(round_to(HALOPS_FLOAT32, extent * q)), 1 / q, q};
  }
  const double m = like == HALOPS_LIKE_OPENCV ? std::rint(extent * scale) : std::floor(extent * scale);
  return {n, static_cast<int64_t>(m), 1 / scale, scale};
}

ResizeAxis sized_axis(int64_t n, int64_t m) {
  return {n, m, static_cast<double>(n) / static_cast<double>(m),
          static_cast<double>(m) / static_cast<double>(n)};
}

void keep_aspect_ratio(halops_aspect_ratio policy, std::vector<ResizeAxis>& axes) {
  double s = axes.front().q;
  for (const ResizeAxis& axis : axes)
    s = policy == HALOPS_NOT_LARGER ? std::min(s, axis.q) : std::max(s, axis.q);
  for (ResizeAxis& axis : axes) {
    axis = {axis.n, std::llround(s * static_cast<double>(axis.n)), 1 / s, s};
  }
}

std::vector<ResizeAxis> axes_of(const Layout& layout, const halops_resize_options& options) {
  const Extents extents = layout.spatial_extents();
  const Extents sizes = layout.spatial(entries(options.sizes));
  const std::vector<double> scales = layout.spatial(entries(options.scales));
  std::vector<ResizeAxis> axes;
  for (size_t k = 0; k < extents.size(); ++k) {
    axes.push_back(sizes.empty() ? scaled_axis(extents[k], scales[k], options.like)
                                 : sized_axis(extents[k], sizes[k]));
  }
  if (!sizes.empty() && options.keep_aspect_ratio != HALOPS_STRETCH) {
    keep_aspect_ratio(options.keep_aspect_ratio, axes);
  }
  const double* const roi = options.roi.values;
  const auto lows = layout.spatial(std::vector<double>(roi, roi + options.roi.count / 2));
  const auto highs =
      layout.spatial(std::vector<double>(roi + options.roi.count / 2, roi + options.roi.count));
  for (size_t k = 0; k < lows.size(); ++k) {
    axes[k].roi_low = lows[k];
    axes[k].roi_high = highs[k];
  }
  return axes;
}

// Filters one axis of a dense array, and gives `shape` its new extent.
std::vector<Sum> filtered(const std::vector<Sum>& input, Extents& shape, size_t axis,
                          const std::vector<Taps>& table) {
  const int64_t inner = dense_strides(shape)[axis];
  const int64_t slab = shape[axis] * inner;
  const int64_t outer = product(shape) / slab;
  shape[axis] = static_cast<int64_t>(table.size());
  std::vector<Sum> output(product(shape));
  Sum* row = output.data();
  for (int64_t o = 0; o < outer; ++o) {
    for (const Taps& taps : table) {
      for (const Tap& tap : taps) {
        const Sum* const source = &input[o * slab + tap.index * inner];
        const Taint worst = taint_through(tap.weight, tap.weight);
        for (int64_t k = 0; k < inner; ++k) row[k].add(source[k], tap.weight, worst);
      }
      row += inner;
    }
  }
  return output;
}

// Calls `visit(colour, alpha)` with the offset of every colour element and that of its alpha.
template <typename Visit>
void for_each_colour(const Layout& layout, int64_t count, Visit visit) {
  const int64_t last = layout.extent('C') - 1;
  const int64_t stride = layout.stride('C');
  for (int64_t offset = 0; offset < count; ++offset) {
    const int64_t channel = offset / stride % (last + 1);
    if (channel != last) visit(offset, offset + (last - channel) * stride);
  }
}

Range unpremultiplied_uint8(const Range& colour, const Range& alpha) {
  const auto straight = [](double c, double a) {
    return a == 0 ? c : std::min(255.0, std::floor(255 * c / a));
  };
  const double low = alpha.low == 0 ? colour.low : straight(colour.low, alpha.high);
  const double high = straight(colour.high, alpha.high == 0 ? 0 : std::max(alpha.low, 1.0));
  return {straight(colour.ideal, alpha.ideal), low, high};
}

Range unpremultiplied(const Range& colour, const Range& alpha, double opaque) {
  if (alpha.taint != Taint::kNone) return Range::anything();
  if (alpha.low == 0 && alpha.high == 0) return colour;
  if (alpha.low <= 0 && alpha.high >= 0) return Range::anything();
  const auto [low, high] = std::minmax(
      {colour.low / alpha.low, colour.low / alpha.high, colour.high / alpha.low, colour.high / alpha.high});
  return {colour.ideal / alpha.ideal * opaque, low * opaque, high * opaque, colour.taint};
}

class Resizer {
 public:
  Resizer(const Array& x, const halops_resize_options& options)
      : x_(x),
        options_(options),
        rules_(options),
        layout_(options.layout, x.shape),
        axes_(axes_of(layout_, options)),
        out_shape_(resize_shape(x.shape, options)),
        out_dtype_(output_type(x.dtype, options.out_dtype)) {}

  Expected run() const {
    if (product(out_shape_) == 0 || copies()) return copied();
    if (rules_.mode == HALOPS_RESIZE_NEAREST) return nearest();
    if (gives_opencvs_bytes()) return as_opencv();
    return filter();
  }

 private:
  bool keeps_size() const { return out_shape_ == x_.shape; }
  bool has_roi() const { return options_.roi.count > 0; }
  bool is_pillow(halops_dtype dtype) const {
    return rules_.like == HALOPS_LIKE_PILLOW && out_dtype_ == dtype;
  }

  bool copies() const {
    return (rules_.like == HALOPS_LIKE_ONNX || rules_.like == HALOPS_LIKE_OPENCV) && keeps_size() &&
           !has_roi();
  }

  bool leaves_alone(const ResizeAxis& axis) const {
    const bool float_cubic = is_float(x_.dtype) && rules_.mode == HALOPS_RESIZE_CUBIC && !rules_.antialias;
    return rules_.like == HALOPS_LIKE_PYTORCH && axis.m == axis.n && !has_roi() && !float_cubic;
  }

  bool rounds_each_pass() const { return is_pillow(HALOPS_UINT8) || is_pillow(HALOPS_UINT16); }

  bool clips_each_pass() const {
    return out_dtype_ == HALOPS_UINT8 &&
           (rules_.like == HALOPS_LIKE_PYTORCH || (rules_.like == HALOPS_LIKE_ONNX && rules_.antialias));
  }

  // Calls `visit(offset)` for every output element that lies outside the crop's source.
  template <typename Visit>
  void for_each_extrapolated(Visit visit) const {
    if (rules_.coordinates != HALOPS_TF_CROP_AND_RESIZE) return;
    const std::vector<size_t> positions = layout_.spatial_axes();
    int64_t offset = 0;
    for_each_index(out_shape_, [&](const Extents& index) {
      for (size_t k = 0; k < axes_.size(); ++k) {
        if (is_extrapolated(rules_, axes_[k], index[positions[k]])) visit(offset);
      }
      ++offset;
    });
  }

  Moved copied() const {
    Array y(out_dtype_, out_shape_);
    for (int64_t offset = 0; offset < y.size(); ++offset) y.bits[offset] = x_.moved(offset, out_dtype_);
    return {std::move(y)};
  }

  Moved nearest() const {
    std::vector<Extents> sources;
    for (const ResizeAxis& axis : axes_) sources.push_back(nearest_indices(rules_, axis, x_.dtype));
    const std::vector<size_t> positions = layout_.spatial_axes();
    const Extents strides = dense_strides(x_.shape);
    Array y(out_dtype_, out_shape_);
    Extents source;
    int64_t next = 0;
    for_each_index(out_shape_, [&](const Extents& index) {
      source = index;
      for (size_t k = 0; k < axes_.size(); ++k) source[positions[k]] = sources[k][index[positions[k]]];
      y.bits[next++] = x_.moved(dot(source, strides), out_dtype_);
    });
    for_each_extrapolated(
        [&](int64_t offset) { y.bits[offset] = encode(out_dtype_, options_.extrapolation_value); });
    return {std::move(y)};
  }

  std::vector<size_t> pass_order() const {
    std::vector<size_t> order(axes_.size());
    std::iota(order.rbegin(), order.rend(), 0);
    if (rules_.like == HALOPS_LIKE_PILLOW && order.size() > 1) {
      const ResizeAxis& width = axes_[order[0]];
      const ResizeAxis& height = axes_[order[1]];
      const bool height_first = options_.like == HALOPS_LIKE_PILLOW13
                                    ? height.n - height.m > 2 * (width.n - width.m)
                                    : height.n > 100 * width.n;
      if (height.m < height.n && height_first) std::swap(order[0], order[1]);
    }
    return order;
  }

  std::vector<Taps> tap_table(const ResizeAxis& axis) const {
    constexpr double kPillowUnit = 1 << 22;
    const bool grows = std::any_of(axes_.begin(), axes_.end(), [](const ResizeAxis& a) { return a.q > 1; });
    std::vector<Taps> table;
    for (int64_t i = 0; i < axis.m; ++i) {
      Taps& taps = table.emplace_back(filter_taps(rules_, axis, i, grows));
      if (!is_pillow(HALOPS_UINT8)) continue;
      for (Tap& tap : taps) tap.weight = std::round(tap.weight * kPillowUnit) / kPillowUnit;
    }
    return table;
  }

  std::vector<Sum> passes(std::vector<Sum> image) const {
    Extents shape = x_.shape;
    const double top = highest(out_dtype_);
    for (const size_t k : pass_order()) {
      if (leaves_alone(axes_[k])) continue;
      image = filtered(image, shape, layout_.spatial_axes()[k], tap_table(axes_[k]));
      if (rounds_each_pass()) {
        for (Sum& sum : image) sum.value = std::clamp(std::floor(sum.value + 0.5), 0.0, top);
      } else if (clips_each_pass()) {
        for (Sum& sum : image) sum.value = std::clamp(sum.value, 0.0, top);
      }
    }
    return image;
  }

  double opaque() const { return is_float(x_.dtype) ? 1 : highest(x_.dtype); }

  std::vector<Sum> loaded(bool premultiplied) const {
    std::vector<Sum> image(x_.size());
    for (int64_t offset = 0; offset < x_.size(); ++offset) image[offset] = Sum::of(x_.at(offset));
    if (!premultiplied) return image;
    for_each_colour(layout_, x_.size(), [&](int64_t colour, int64_t alpha) {
      const double value = x_.at(colour) * x_.at(alpha) / opaque();
      image[colour] = Sum::of(out_dtype_ == HALOPS_UINT8 ? std::round(value) : value);
    });
    return image;
  }

  // The filter's error passes through the division, which magnifies it where alpha is small.
  void unpremultiply(const std::vector<Sum>& image, int integer_error, Computed& results) const {
    const Layout layout(options_.layout, out_shape_);
    for_each_colour(layout, product(out_shape_), [&](int64_t colour, int64_t alpha) {
      if (out_dtype_ == HALOPS_UINT8) {
        results[colour] = unpremultiplied_uint8(results[colour], results[alpha]);
        return;
      }
      const auto before_division = [&](int64_t offset) {
        return rounds_each_pass() ? results[offset] : with_float_error(image[offset], out_dtype_);
      };
      Range straight = unpremultiplied(before_division(colour), before_division(alpha), opaque());
      if (!is_float(out_dtype_)) {
        straight.low -= integer_error;
        straight.high += integer_error;
      }
      results[colour] = stored_as(out_dtype_, straight);
    });
  }

  bool has_alpha() const {
    if (options_.alpha != HALOPS_SWITCH_UNSET) return options_.alpha == HALOPS_ON;
    return rules_.like == HALOPS_LIKE_PILLOW && x_.dtype == HALOPS_UINT8 &&
           layout_.position('C') == x_.shape.size() - 1 &&
           (layout_.channels() == 2 || layout_.channels() == 4);
  }

  bool is_halving() const { return axes_.size() == 2 && axes_[0].q == 0.5 && axes_[1].q == 0.5; }

  bool gives_opencvs_bytes() const {
    if (rules_.like != HALOPS_LIKE_OPENCV || out_dtype_ != HALOPS_UINT8 || axes_.size() > 2 || has_alpha() ||
        rules_.coordinates != HALOPS_HALF_PIXEL || rules_.antialias)
      return false;
    return (rules_.mode == HALOPS_RESIZE_LINEAR && !rules_.exclude_outside) ||
           (rules_.mode == HALOPS_RESIZE_AREA && is_halving());
  }

  Moved as_opencv() const {
    const std::vector<size_t> positions = layout_.spatial_axes();
    const Extents strides = dense_strides(x_.shape);
    const bool has_rows = axes_.size() == 2;
    Array y(out_dtype_, out_shape_);
    int64_t next = 0;
    for_each_index(out_shape_, [&](Extents index) {
      const int64_t column = std::exchange(index[positions.back()], 0);
      const int64_t row = has_rows ? std::exchange(index[positions.front()], 0) : 0;
      const OpenCvPlane plane{
          [&](int64_t j, int64_t i) {
            return static_cast<int>(
                x_.at(dot(index, strides) + j * strides[positions.front()] + i * strides[positions.back()]));
          },
          has_rows ? axes_.front() : sized_axis(1, 1), axes_.back()};
      y.set(next++, is_halving() ? plane.halved(row, column, layout_.channels()) : plane.linear(row, column));
    });
    return {std::move(y)};
  }

  Computed filter() const {
    const bool premultiplied = has_alpha() && !keeps_size();
    const int integer_error = is_pillow(HALOPS_UINT8) || x_.is_constant() ? 0 : 1;
    const std::vector<Sum> image = passes(loaded(premultiplied));
    Computed results;
    results.reserve(image.size());
    for (const Sum& sum : image) {
      results.push_back(stored_as(out_dtype_, tolerated(sum, out_dtype_, integer_error)));
    }
    if (premultiplied) unpremultiply(image, integer_error, results);
    const Range outside = Range::exactly(round_to(out_dtype_, value_or(options_.extrapolation_value, 0)));
    for_each_extrapolated([&](int64_t offset) { results[offset] = outside; });
    return results;
  }

  const Array& x_;
  const halops_resize_options& options_;
  ResizeRules rules_;
  Layout layout_;
  std::vector<ResizeAxis> axes_;
  Extents out_shape_;
  halops_dtype out_dtype_;
};

}  // namespace

Extents resize_shape(const Extents& x, const halops_resize_options& options) {
  const Layout layout(options.layout, x);
  Extents sizes;
  for (const ResizeAxis& axis : axes_of(layout, options)) sizes.push_back(axis.m);
  return layout.with_spatial(x, sizes);
}

Expected resize(const Array& x, const halops_resize_options& options) { return Resizer(x, options).run(); }

}  // namespace halops::test::reference
