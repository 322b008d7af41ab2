// Resize: fills what a crop leaves outside, and picks or filters the rest.
#include "operators/moves.h"
#include "operators/operators.h"
#include "operators/resize_filter.h"
#include "shapes/numbers.h"

namespace halops::glue {
namespace {

Step fill(const Image& image, halops_dtype dtype, uint64_t bits, halops_target target) {
  Axes axes;
  for (const Dim& dim : {image.batch, image.channels, image.block, image.z(), image.y(), image.x()})
    axes.push_back(joint_axis({}, dim));
  return fill_step(axes, element_bytes(dtype), bits, target);
}

Step resize(Filtering job, halops_target target) {
  if (!job.only_pick() || job.input_dtype != job.output_dtype) return filter_step(std::move(job), target);
  auto& [z, y, x] = job.taps;
  return gather_step(job.input, job.output,
                     {std::move(z.sources), std::move(y.sources), std::move(x.sources)},
                     element_bytes(job.input_dtype), target);
}

}  // namespace

Steps plan_resize(const Operands& call, const halops_resize_options& options, halops_target target) {
  const halops_tensor& x = call[kInput];
  const ResizeQuery query = query_resize(x.shape, options);
  const halops_dtype dtype = output_dtype(x, options.out_dtype, options.mode == HALOPS_RESIZE_NEAREST);
  const bool crops = query.coordinates == HALOPS_TF_CROP_AND_RESIZE;
  const uint64_t extrapolation =
      crops ? to_element(options.extrapolation_value, dtype, "extrapolation_value").bits : 0;
  if (!call.expect_output(query.output, dtype)) return {};

  const ResizeRules rules(x.shape, query, options, x.dtype, dtype);
  const Image whole(call[kOutput], query.layout);
  Image inside = whole;
  Spatial<tables::IndexRange> ranges{};
  int64_t offset = 0;
  bool has_inside = true;
  bool has_outside = false;
  for (int i = 0; i < 3; ++i) {
    ranges[i] = rules.inside(i);
    has_inside = has_inside && ranges[i].size() > 0;
    has_outside = has_outside || ranges[i].size() < whole.space[i].extent;
    offset += ranges[i].begin * whole.space[i].stride;
    inside.space[i].extent = ranges[i].size();
  }
  Steps steps;
  if (has_outside) steps.push_back(fill(whole, dtype, extrapolation, target));
  if (has_inside) {
    steps.emplace_back(resize({rules.passes(ranges), Image(x, query.layout), inside, x.dtype, dtype}, target))
        .shift(kOutput, offset);
  }
  return steps;
}

}  // namespace halops::glue
