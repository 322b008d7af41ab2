// Resize: settles the defaults and the shortcuts that `like` implies, and makes a table for each axis.
#include <algorithm>

#include "operators/moves.h"
#include "operators/operators.h"
#include "operators/resize_filter.h"
#include "plan/fixed_point.h"
#include "plan/resize_axis.h"
#include "shapes/numbers.h"
#include "shapes/queries.h"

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
  const halops_like like = options.like == HALOPS_LIKE_PILLOW13 ? HALOPS_LIKE_PILLOW : options.like;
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

class ResizePlanner {
 public:
  ResizePlanner(const Operands& call, const ResizeQuery& query, const halops_resize_options& options)
      : input_(call[kInput], query.layout),
        output_(call[kOutput], query.layout),
        input_dtype_(call[kInput].dtype),
        output_dtype_(call[kOutput].dtype),
        first_axis_(3 - query.layout.spatial_rank()),
        like_(options.like),
        has_roi_(options.roi.count > 0) {
    for (int i = 0; i < 3; ++i) {
      axes_[i] = {input_.space[i].extent, output_.space[i].extent, query.step[i],
                  query.scale[i],         query.roi[0][i],         query.roi[1][i]};
      same_size_ = same_size_ && axes_[i].input_extent == axes_[i].output_extent;
    }
    rule_ = settle_rule(options, query, input_dtype_, axes_);
    alpha_ = options.alpha && rule_.mode != HALOPS_RESIZE_NEAREST && !same_size_;
  }

  Steps steps(uint64_t extrapolation_bits, halops_target target) {
    Steps steps;
    // A crop that leaves the image: fill everything, then resize into the part that is inside.
    const Image whole = output_;
    int64_t offset = 0;
    int64_t inside = 1;
    bool has_outside = false;
    for (int i = 0; i < 3; ++i) {
      ranges_[i] = axes_[i].inside(rule_.coordinates);
      has_outside = has_outside || ranges_[i].size() < output_.space[i].extent;
      inside = std::min(inside, ranges_[i].size());
      offset += ranges_[i].begin * output_.space[i].stride;
      output_.space[i].extent = ranges_[i].size();
    }
    if (has_outside) steps.push_back(fill(whole, extrapolation_bits, target));
    if (inside > 0) steps.emplace_back(resize(target)).shift(kOutput, offset);
    return steps;
  }

 private:
  Step fill(const Image& image, uint64_t bits, halops_target target) const {
    Axes axes;
    for (const Dim& dim : {image.batch, image.channels, image.block, image.z(), image.y(), image.x()})
      axes.push_back(joint_axis({}, dim));
    return fill_step(axes, element_bytes(output_dtype_), bits, target);
  }

  bool leaves_alone(int i) const {
    if (i < first_axis_) return true;
    if (has_roi_) return false;
    if (rule_.like == HALOPS_LIKE_ONNX || rule_.like == HALOPS_LIKE_OPENCV) return same_size_;
    const bool float_cubic =
        rule_.mode == HALOPS_RESIZE_CUBIC && !rule_.antialias && is_floating(input_dtype_);
    return rule_.like == HALOPS_LIKE_PYTORCH && rule_.mode != HALOPS_RESIZE_NEAREST && !float_cubic &&
           axes_[i].input_extent == axes_[i].output_extent;
  }

  TapTable taps(int i) const {
    if (leaves_alone(i)) return TapTable::identity(axes_[i].output_extent);
    if (rule_.mode != HALOPS_RESIZE_NEAREST) return filter_taps(axes_[i], rule_, ranges_[i]);
    return {1, nearest_sources(axes_[i], rule_, ranges_[i]), std::vector<double>(ranges_[i].size(), 1.0)};
  }

  Step resize(halops_target target) const {
    Spatial<TapTable> tables = {taps(0), taps(1), {}};
    tables[2] = first_axis_ <= 1 && axes_[2] == axes_[1] ? tables[1] : taps(2);
    const bool only_moves =
        std::all_of(tables.begin(), tables.end(), [](const TapTable& table) { return table.taps == 1; });
    if (only_moves && !alpha_ && input_dtype_ == output_dtype_) {
      return gather_step(
          input_, output_,
          {std::move(tables[0].sources), std::move(tables[1].sources), std::move(tables[2].sources)},
          element_bytes(input_dtype_), target);
    }

    const bool pillow = rule_.like == HALOPS_LIKE_PILLOW;
    const bool is_uint8 = output_dtype_ == HALOPS_UINT8;
    Filtering filtering{input_, output_, input_dtype_, output_dtype_, std::move(tables)};
    filtering.alpha = alpha_;
    filtering.rounds = pillow && (is_uint8 || output_dtype_ == HALOPS_UINT16);
    filtering.clips = filtering.rounds || (is_uint8 && (rule_.like == HALOPS_LIKE_PYTORCH ||
                                                        (rule_.like == HALOPS_LIKE_ONNX && rule_.antialias)));
    filtering.y_first = filtering.rounds && pillow_starts_with_height(like_, axes_[1], axes_[2]);
    if (pillow && is_uint8) {
      for (TapTable& table : filtering.taps) round_as_pillow(table);
    }
    return filter_step(std::move(filtering), target);
  }

  Image input_, output_;
  halops_dtype input_dtype_, output_dtype_;
  int first_axis_;  // The axes before it are not in the layout.
  halops_like like_;
  bool has_roi_;
  bool same_size_ = true;
  bool alpha_ = false;
  Spatial<ResizeAxis> axes_{};
  Spatial<IndexRange> ranges_{};
  ResizeRule rule_{};
};

}  // namespace

Steps plan_resize(const Operands& call, const halops_resize_options& options, halops_target target) {
  const ResizeQuery query = query_resize(call[kInput].shape, options);
  const halops_dtype dtype =
      output_dtype(call[kInput], options.out_dtype, options.mode == HALOPS_RESIZE_NEAREST);
  const bool crops = query.coordinates == HALOPS_TF_CROP_AND_RESIZE;
  const uint64_t extrapolation =
      crops ? to_element(options.extrapolation_value, dtype, "extrapolation_value").bits : 0;
  if (!call.expect_output(query.output, dtype)) return {};
  return ResizePlanner(call, query, options).steps(extrapolation, target);
}

}  // namespace halops::glue
