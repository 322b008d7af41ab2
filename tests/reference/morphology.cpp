#include <algorithm>
#include <cmath>

#include "reference/layout.h"
#include "reference/reference.h"

namespace halops::test::reference {
namespace {

// How the window slides along one axis.
struct Slide {
  int64_t n;
  int64_t taps;
  int64_t stride;
  int64_t dilation;
  int64_t before = 0;
  int64_t after = 0;

  int64_t span() const { return (taps - 1) * dilation + 1; }
  int64_t padded() const { return before + n + after; }
  int64_t m() const { return n == 0 && padded() < span() ? 0 : (padded() - span()) / stride + 1; }
};

Layout filter_layout(const Extents& filter, const halops_morphology_options& options) {
  if (filter.size() == 2) return {"HW", filter};
  return {options.filter_layout == HALOPS_FILTER_CHW ? "CHW" : "HWC", filter};
}

Slide slide_along(size_t k, const Layout& image, const Layout& filter,
                  const halops_morphology_options& options) {
  const auto entry = [&](const halops_ints& list) {
    return list.count == 0 ? 1 : image.spatial(entries(list))[k];
  };
  Slide slide{image.spatial_extents()[k], filter.spatial_extents()[k], entry(options.strides),
              entry(options.dilations)};
  if (options.pads.count > 0) {
    slide.before = options.pads.values[k];
    slide.after = options.pads.values[k + 2];
  } else if (options.explicit_paddings.count > 0) {
    slide.before = options.explicit_paddings.values[2 * image.spatial_axes()[k]];
    slide.after = options.explicit_paddings.values[2 * image.spatial_axes()[k] + 1];
  } else if (options.padding == HALOPS_SAME || options.padding == HALOPS_SAME_LOWER) {
    const int64_t m = (slide.n + slide.stride - 1) / slide.stride;
    const int64_t total = std::max<int64_t>((m - 1) * slide.stride + slide.span() - slide.n, 0);
    slide.before = options.padding == HALOPS_SAME ? total / 2 : total - total / 2;
    slide.after = total - slide.before;
  }
  return slide;
}

// Erosion is the dilation of the negated image by the reversed filter, negated.
class Morphology {
 public:
  Morphology(const Array& x, const Array& filter, const halops_morphology_options& options, bool erodes)
      : x_(x),
        filter_(filter),
        options_(options),
        in_(options.layout, x.shape),
        element_(filter_layout(filter.shape, options)),
        rows_(slide_along(0, in_, element_, options)),
        columns_(slide_along(1, in_, element_, options)),
        out_dtype_(output_type(x.dtype, options.out_dtype)),
        erodes_(erodes) {}

  Computed run() const {
    const Extents out_shape = morphology_shape(x_.shape, filter_.shape, options_);
    const Layout out(options_.layout, out_shape);
    const Extents strides = out.spatial_strides();
    Computed y(product(out_shape));
    for_each_index({in_.extent('N'), in_.channels()}, [&](const Extents& plane) {
      const std::vector<double> maxima =
          dilated(padded_plane(in_.plane_offset(plane[0], plane[1])), plane[1]);
      const int64_t origin = out.plane_offset(plane[0], plane[1]);
      auto maximum = maxima.begin();
      for_each_index(out.spatial_extents(), [&](const Extents& pixel) {
        y[origin + dot(pixel, strides)] = Range::exactly(stored(signed_for_dilation(*maximum++)));
      });
    });
    return y;
  }

 private:
  double signed_for_dilation(double value) const { return erodes_ ? -value : value; }

  // Rounding is monotonic, so that rounding the maximum equals rounding each sum.
  double stored(double value) const {
    const bool half = out_dtype_ == HALOPS_FLOAT16 || out_dtype_ == HALOPS_BFLOAT16;
    return round_to(out_dtype_, half ? round_to(HALOPS_FLOAT32, value) : value);
  }

  // A tap that is skipped is a NaN.
  std::vector<double> padded_plane(int64_t origin) const {
    std::vector<double> plane(rows_.padded() * columns_.padded(),
                              signed_for_dilation(value_or(options_.pad_value, NAN)));
    const Extents strides = in_.spatial_strides();
    for_each_index(in_.spatial_extents(), [&](const Extents& pixel) {
      plane[(pixel[0] + rows_.before) * columns_.padded() + pixel[1] + columns_.before] =
          signed_for_dilation(x_.at(origin + dot(pixel, strides)));
    });
    return plane;
  }

  double weight(int64_t a, int64_t b, int64_t channel) const {
    const int64_t row = erodes_ ? rows_.taps - 1 - a : a;
    const int64_t column = erodes_ ? columns_.taps - 1 - b : b;
    const double value = filter_.at(row * element_.stride('H') + column * element_.stride('W') +
                                    channel * element_.stride('C'));
    if (filter_.dtype != HALOPS_BOOL) return value;
    return value != 0 ? 0 : NAN;
  }

  std::vector<double> dilated(const std::vector<double>& plane, int64_t channel) const {
    const int64_t height = rows_.m();
    const int64_t width = columns_.m();
    const double lowest_finite = erodes_ ? -highest(out_dtype_) : lowest(out_dtype_);
    const bool keeps_infinity = filter_.dtype == HALOPS_BOOL && is_float(out_dtype_);
    std::vector<double> maxima(height * width, keeps_infinity ? -HUGE_VAL : lowest_finite);
    for_each_index({rows_.taps, columns_.taps}, [&](const Extents& tap) {
      const double added = weight(tap[0], tap[1], channel);
      if (std::isnan(added)) return;
      for (int64_t y = 0; y < height; ++y) {
        const int64_t start =
            (y * rows_.stride + tap[0] * rows_.dilation) * columns_.padded() + tap[1] * columns_.dilation;
        for (int64_t x = 0; x < width; ++x) {
          const double sum = plane[start + x * columns_.stride] + added;
          double& maximum = maxima[y * width + x];
          maximum = sum > maximum ? sum : maximum;
        }
      }
    });
    return maxima;
  }

  const Array& x_;
  const Array& filter_;
  const halops_morphology_options& options_;
  Layout in_;
  Layout element_;
  Slide rows_;
  Slide columns_;
  halops_dtype out_dtype_;
  bool erodes_;
};

}  // namespace

Extents morphology_shape(const Extents& x, const Extents& filter, const halops_morphology_options& options) {
  const Layout image(options.layout, x);
  const Layout element = filter_layout(filter, options);
  return image.with_spatial(
      x, {slide_along(0, image, element, options).m(), slide_along(1, image, element, options).m()});
}

Expected dilation2d(const Array& x, const Array& filter, const halops_morphology_options& options) {
  return Morphology(x, filter, options, /*erodes=*/false).run();
}

Expected erosion2d(const Array& x, const Array& filter, const halops_morphology_options& options) {
  return Morphology(x, filter, options, /*erodes=*/true).run();
}

}  // namespace halops::test::reference
