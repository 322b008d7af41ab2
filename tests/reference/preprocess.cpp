#include <array>
#include <cmath>

#include "reference/layout.h"
#include "reference/preprocess_geometry.h"
#include "reference/reference.h"

namespace halops::test::reference {
namespace {

// What a channel of the output holds for each level.
using Values = std::array<double, 256>;

double entry_for(int64_t channel, const halops_reals& list, double fallback) {
  return list.count == 0 ? fallback : list.values[list.count == 1 ? 0 : channel];
}

double value_of(int level, int64_t channel, const halops_preprocess_options& options) {
  const halops_dtype dtype = output_type(HALOPS_FLOAT32, options.out_dtype);
  const double scale = value_or(options.scale, 1.0 / 255);
  const auto centre = static_cast<float>(entry_for(channel, options.mean, 0) / scale);
  const auto gain = static_cast<float>(scale / entry_for(channel, options.std, 1));
  const float value = (static_cast<float>(level) - centre) * gain;
  if (is_float(dtype)) return round_to(dtype, value);
  if (options.quant_scale.kind == HALOPS_NUMBER_UNSET) return level;
  const float steps = std::rint(value / static_cast<float>(value_or(options.quant_scale, 0)));
  return round_to(dtype, steps + static_cast<float>(options.zero_point));
}

Range normalized(const Range& levels, const Values& values) {
  const auto at = [&](double level) { return values[static_cast<size_t>(std::clamp(level, 0.0, 255.0))]; };
  // A negative gain turns the range around.
  const auto [low, high] = std::minmax({at(levels.low), at(levels.high)});
  return {at(levels.ideal), low, high};
}

halops_resize_options resize_options(const Extents& sizes, const halops_preprocess_options& options) {
  halops_resize_options resize{};
  resize.struct_size = sizeof resize;
  resize.layout = "HWC";
  resize.sizes = {2, {sizes[0], sizes[1]}};
  resize.mode = options.mode;
  resize.like = options.like;
  resize.antialias = options.antialias;
  resize.coordinates = options.coordinates;
  resize.nearest_rounding = options.nearest_rounding;
  resize.cubic_coeff_a = options.cubic_coeff_a;
  resize.exclude_outside = options.exclude_outside;
  return resize;
}

Range level_at(const Expected& resized, int64_t offset, bool has_exact_colours) {
  const auto* const moved = std::get_if<Moved>(&resized);
  const Range level =
      moved != nullptr ? Range::exactly(moved->array.at(offset)) : std::get<Computed>(resized)[offset];
  if (has_exact_colours) return level;
  // A filter's lobes can magnify a colour's error.
  const int error = moved != nullptr ? 1 : 2;
  return {level.ideal, level.low - error, level.high + error};
}

}  // namespace

Extents preprocess_shape(const std::vector<Extents>& tensors, const halops_preprocess_options& options) {
  const Geometry geometry(tensors, options);
  const int64_t channels = options.out_format == HALOPS_GRAY ? 1 : 3;
  Extents shape{static_cast<int64_t>(geometry.images.size()), geometry.output[0], geometry.output[1]};
  shape.insert(options.out_layout == HALOPS_NHWC ? shape.end() : shape.begin() + 1, channels);
  return shape;
}

Computed preprocess(const std::vector<Array>& tensors, const halops_preprocess_options& options,
                    const Resize& resize_crop) {
  std::vector<Extents> shapes;
  shapes.reserve(tensors.size());
  for (const Array& tensor : tensors) shapes.push_back(tensor.shape);
  const Geometry geometry(shapes, options);
  const Extents shape = preprocess_shape(shapes, options);
  const Layout layout(options.out_layout == HALOPS_NHWC ? "NHWC" : "NCHW", shape);
  const Extents strides = layout.spatial_strides();
  std::vector<Values> values(layout.channels());
  for (int64_t c = 0; c < layout.channels(); ++c) {
    for (int level = 0; level < 256; ++level) values[c][level] = value_of(level, c, options);
  }

  Computed results(product(shape));
  for (int64_t n = 0; n < layout.extent('N'); ++n) {
    const FittedImage& image = geometry.images[n];
    const Array crop = cropped(tensors, image.frame, image.image, image.box, options);
    const Expected resized = resize_crop(crop, resize_options(image.resized, options));
    const int64_t colours = crop.shape.back();
    for (int64_t c = 0; c < layout.channels(); ++c) {
      const int64_t colour = options.out_format == HALOPS_BGR ? colours - 1 - c % colours : c % colours;
      const Range padding =
          Range::exactly(entry_for(c, options.pad_value, options.fit == HALOPS_FIT_LETTERBOX ? 114 : 0));
      Range* const plane = &results[layout.plane_offset(n, c)];
      for_each_index(geometry.output, [&](const Extents& index) {
        const int64_t row = index[0] - image.corner[0];
        const int64_t column = index[1] - image.corner[1];
        const bool is_inside = row >= 0 && row < image.resized[0] && column >= 0 && column < image.resized[1];
        const int64_t offset = (row * image.resized[1] + column) * colours + colour;
        plane[dot(index, strides)] = normalized(
            is_inside ? level_at(resized, offset, has_exact_colours(options)) : padding, values[c]);
      });
    }
  }
  return results;
}

}  // namespace halops::test::reference
