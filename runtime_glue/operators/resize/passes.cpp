#include "operators/resize/passes.h"

#include <algorithm>
#include <numeric>

#include "base/elements.h"
#include "tables/filter_kernels.h"
#include "tables/fixed_point.h"

namespace halops::glue {
namespace {

using tables::IndexRange;
using tables::ResizeAxis;
using tables::ResizeRule;
using tables::TapTable;

bool is_on(halops_switch setting, bool by_default) {
  return setting == HALOPS_SWITCH_UNSET ? by_default : setting == HALOPS_ON;
}

ResizeRule settle_rule(const halops_resize_options& options, const ResizeQuery& query, halops_dtype dtype,
                       const Spatial<ResizeAxis>& axes) {
  const halops_like like = options.like == HALOPS_LIKE_PILLOW12 ? HALOPS_LIKE_PILLOW : options.like;
  const bool antialias = is_on(options.antialias, like == HALOPS_LIKE_PILLOW);
  // Pillow's cubic and border, which the others took over for their newer modes.
  const bool as_pillow = like == HALOPS_LIKE_PILLOW || (like == HALOPS_LIKE_PYTORCH && antialias) ||
                         (like == HALOPS_LIKE_TENSORFLOW && query.coordinates == HALOPS_HALF_PIXEL);
  const double default_a = as_pillow ? -0.5 : -0.75;
  return {options.mode,
          like,
          query.coordinates,
          options.nearest_rounding,
          dtype,
          antialias,
          is_on(options.exclude_outside,
                as_pillow || (like == HALOPS_LIKE_OPENCV && options.mode == HALOPS_RESIZE_AREA)),
          options.cubic_coeff_a.kind == HALOPS_NUMBER_UNSET ? default_a : real_value(options.cubic_coeff_a),
          std::any_of(axes.begin(), axes.end(), [](const ResizeAxis& axis) { return axis.step < 1; })};
}

bool pillow_starts_with_height(halops_like like, const ResizeAxis& height, const ResizeAxis& width) {
  const int64_t lost_rows = height.input_extent - height.output_extent;
  if (lost_rows <= 0) return false;
  return like == HALOPS_LIKE_PILLOW13 ? lost_rows > 2 * (width.input_extent - width.output_extent)
                                      : height.input_extent > 100 * width.input_extent;
}

}  // namespace

bool Passes::only_pick() const {
  return !alpha &&
         std::all_of(taps.begin(), taps.end(), [](const TapTable& table) { return table.taps == 1; });
}

bool Passes::order_is_free() const {
  const bool has_z_pass = taps[0].taps > 1;
  return !rounds && !as_opencv && !(clips && (overshoots(taps[2]) || (has_z_pass && overshoots(taps[1]))));
}

ResizeRules::ResizeRules(const halops_shape& x, const ResizeQuery& query,
                         const halops_resize_options& options, halops_dtype input_dtype,
                         halops_dtype output_dtype)
    : output_dtype_(output_dtype),
      first_axis_(3 - query.layout.spatial_rank()),
      like_(options.like),
      has_roi_(options.roi.count > 0) {
  const ImageExtents input = query.layout.image_extents(x);
  const ImageExtents output = query.layout.image_extents(query.output);
  for (int i = 0; i < 3; ++i) {
    axes_[i] = {input[kFirstSpatialAxis + i],
                output[kFirstSpatialAxis + i],
                query.step[i],
                query.scale[i],
                query.roi[0][i],
                query.roi[1][i]};
    same_size_ = same_size_ && axes_[i].input_extent == axes_[i].output_extent;
  }
  rule_ = settle_rule(options, query, input_dtype, axes_);
  // Pillow takes these for LA and RGBA.
  const bool has_pillows_alpha = rule_.like == HALOPS_LIKE_PILLOW && input_dtype == HALOPS_UINT8 &&
                                 query.layout.name().back() == 'C' &&
                                 (input[kChannelAxis] == 2 || input[kChannelAxis] == 4);
  alpha_ = is_on(options.alpha, has_pillows_alpha) && rule_.mode != HALOPS_RESIZE_NEAREST && !same_size_;

  const bool is_opencvs_call = like_ == HALOPS_LIKE_OPENCV && output_dtype == HALOPS_UINT8 &&
                               first_axis_ > 0 && rule_.coordinates == HALOPS_HALF_PIXEL &&
                               !rule_.antialias && !alpha_ && !same_size_;
  const bool is_linear = rule_.mode == HALOPS_RESIZE_LINEAR && !rule_.exclude_outside;
  // OpenCV halves by a mean of four, which for these channels rounds as its linear resize does.
  const int64_t channels = input[kChannelAxis];
  const bool rounds_up = channels == 1 || channels == 3 || channels == 4;
  as_opencv_ = is_opencvs_call &&
               (halves() ? rounds_up && (is_linear || rule_.mode == HALOPS_RESIZE_AREA) : is_linear);
}

bool ResizeRules::halves() const {
  return first_axis_ == 1 && axes_[1].scale == 0.5 && axes_[2].scale == 0.5;
}

// OpenCV rounds the mean of a box that the edge cuts short to even.
bool ResizeRules::last_differs(int axis) const {
  return as_opencv_ && axis > 0 && halves() && 2 * axes_[axis].output_extent > axes_[axis].input_extent;
}

bool ResizeRules::gives_opencvs_bytes(const Spatial<IndexRange>& outputs) const {
  const auto is_last = [&](int axis) {
    return last_differs(axis) && outputs[axis].end == axes_[axis].output_extent;
  };
  return as_opencv_ && !is_last(1) && !is_last(2);
}

bool ResizeRules::leaves_alone(int axis) const {
  if (axis < first_axis_) return true;
  if (has_roi_) return false;
  if (rule_.like == HALOPS_LIKE_ONNX || rule_.like == HALOPS_LIKE_OPENCV) return same_size_;
  const bool float_cubic = rule_.mode == HALOPS_RESIZE_CUBIC && !rule_.antialias && is_floating(rule_.dtype);
  return rule_.like == HALOPS_LIKE_PYTORCH && rule_.mode != HALOPS_RESIZE_NEAREST && !float_cubic &&
         axes_[axis].input_extent == axes_[axis].output_extent;
}

int64_t ResizeRules::tap_estimate(int axis) const {
  if (leaves_alone(axis) || is_nearest()) return 1;
  const double stretch =
      rule_.antialias || rule_.mode == HALOPS_RESIZE_AREA ? std::max(axes_[axis].step, 1.0) : 1;
  const double taps = 2 * tables::filter_kernel(rule_.mode).radius * stretch + 1;
  return static_cast<int64_t>(std::min(taps, static_cast<double>(axes_[axis].input_extent)));
}

std::vector<int32_t> ResizeRules::sources(int axis, IndexRange outputs) const {
  if (!leaves_alone(axis)) return nearest_sources(axes_[axis], rule_, outputs);
  std::vector<int32_t> same(outputs.size());
  std::iota(same.begin(), same.end(), static_cast<int32_t>(outputs.begin));
  return same;
}

TapTable ResizeRules::taps(int axis, IndexRange outputs) const {
  if (!leaves_alone(axis) && !is_nearest()) return filter_taps(axes_[axis], rule_, outputs);
  return {1, sources(axis, outputs), std::vector<double>(outputs.size(), 1.0)};
}

Passes ResizeRules::passes(const Spatial<IndexRange>& outputs) const {
  Passes passes{{taps(0, outputs[0])}, alpha_};
  passes.as_opencv = gives_opencvs_bytes(outputs);
  passes.halves = halves();
  if (passes.as_opencv && !passes.halves) {
    for (const int axis : {1, 2})
      passes.taps[axis] = opencv_linear_taps(axes_[axis], axis == 2, outputs[axis]);
  } else {
    const bool is_square = first_axis_ <= 1 && axes_[2] == axes_[1] && outputs[2].begin == outputs[1].begin &&
                           outputs[2].end == outputs[1].end;
    passes.taps[1] = taps(1, outputs[1]);
    passes.taps[2] = is_square ? passes.taps[1] : taps(2, outputs[2]);
  }

  for (int i = 0; i < 3; ++i)
    passes.growth[i] =
        static_cast<double>(axes_[i].output_extent) / static_cast<double>(axes_[i].input_extent);

  const bool pillow = rule_.like == HALOPS_LIKE_PILLOW;
  const bool is_uint8 = output_dtype_ == HALOPS_UINT8;
  passes.rounds = pillow && (is_uint8 || output_dtype_ == HALOPS_UINT16);
  passes.clips = passes.rounds || (is_uint8 && (rule_.like == HALOPS_LIKE_PYTORCH ||
                                                (rule_.like == HALOPS_LIKE_ONNX && rule_.antialias)));
  passes.y_first = passes.rounds && pillow_starts_with_height(like_, axes_[1], axes_[2]);
  if (pillow && is_uint8 && !passes.only_pick()) {
    for (TapTable& table : passes.taps) round_as_pillow(table);
  }
  return passes;
}

}  // namespace halops::glue
