// Resize: fills what a crop leaves outside, and picks or filters the rest.
#include <algorithm>
#include <cstdlib>

#include "operators/common/planners.h"
#include "operators/moves/copy.h"
#include "operators/moves/gather.h"
#include "operators/resize/general.h"
#include "operators/resize/picking.h"
#include "operators/resize/plan_cpu.h"
#include "operators/resize/plan_gpu.h"

namespace halops::glue {
namespace {

Step fill(const Image& image, halops_dtype dtype, uint64_t bits, const Machine& machine) {
  Axes axes;
  for (const Dim& dim : {image.batch, image.channels, image.block, image.z(), image.y(), image.x()})
    axes.push_back(joint_axis({}, dim));
  return fill_step(axes, element_bytes(dtype), bits, machine);
}

// Makes x the densest of the spatial axes, so that Fortran order and transposed views have dense rows too.
void follow_memory(Filtering& job) {
  const Spatial<Dim>& space = (larger_of(job.input, job.output) == kInput ? job.input : job.output).space;
  Spatial<int> order = {0, 1, 2};
  for (const auto& [outer, inner] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    const int64_t outer_stride = std::abs(space[order[outer]].stride);
    if (outer_stride != 0 && outer_stride < std::abs(space[order[inner]].stride))
      std::swap(order[outer], order[inner]);
  }
  if (order == Spatial<int>{0, 1, 2}) return;
  if (job.only_pick() || job.order_is_free()) {
    job.clips = job.rounds = job.as_opencv = job.y_first = false;
  } else if (job.rounds && order[0] == 0) {
    job.y_first = !job.y_first;
  } else {
    return;
  }
  permute_axes(job, order);
}

// Some of the outputs of a resize.
struct Region {
  ResizeRules rules;
  Image input, output;
  halops_dtype input_dtype, output_dtype;
  Machine machine;
  Spatial<IndexRange> ranges = {};

  Work work() const {
    for (const int axis : {1, 2}) {
      const int64_t last = output.space[axis].extent - 1;
      if (!rules.last_differs(axis) || ranges[axis].begin == last || ranges[axis].end <= last) continue;
      Region most = *this;
      Region rest = *this;
      most.ranges[axis].end = rest.ranges[axis].begin = last;
      Work work = most.work();
      append(work, rest.work());
      return work;
    }
    return in_parts();
  }

  Work in_parts() const {
    // Tables take up to 60 bytes for each tap and channel. Those of a longer axis are made part by part, as
    // the call runs.
    constexpr int64_t kMostTaps = 1 << 20;
    constexpr int64_t kTapsToPart = 1 << 17;
    const auto taps_of = [&](int axis) { return ranges[axis].size() * rules.tap_estimate(axis); };
    int axis = 0;
    for (const int other : {1, 2}) axis = taps_of(other) > taps_of(axis) ? other : axis;
    if (taps_of(axis) <= kMostTaps || rules.is_nearest() || !machine.cuts_tiles()) return at_once();

    const int64_t size = divided_up(kTapsToPart, rules.tap_estimate(axis));
    const auto plan_part = [*this, axis, size](int64_t index) {
      Region part = *this;
      const int64_t begin = ranges[axis].begin + index * size;
      part.ranges[axis] = {begin, std::min(begin + size, ranges[axis].end)};
      return part.at_once();
    };
    Task later;
    later.deferred_parts = divided_up(ranges[axis].size(), size) - 1;
    later.plan_part = [plan_part](int64_t index) { return plan_part(index + 1); };
    Work work = only(std::move(later));
    append(work, plan_part(0));
    return work;
  }

  Work at_once() const {
    Filtering job{{}, input, output, input_dtype, output_dtype};
    int64_t offset = 0;
    for (int i = 0; i < 3; ++i) {
      offset += ranges[i].begin * output.space[i].stride;
      job.output.space[i].extent = ranges[i].size();
    }
    if (rules.is_nearest() && input_dtype == output_dtype) {
      for (int i = 0; i < 3; ++i) job.taps[i].sources = rules.sources(i, ranges[i]);
    } else {
      static_cast<Passes&>(job) = rules.passes(ranges);
    }
    follow_memory(job);
    Work work;
    append(work, plan(std::move(job)), offset);
    return work;
  }

  Work plan(Filtering job) const {
    if (auto work = job.only_pick() ? pick_in_tiles(job, machine) : std::nullopt) return *std::move(work);
    if (job.only_pick() && input_dtype == output_dtype) {
      auto& [z, y, x] = job.taps;
      return only(gather_step(job.input, job.output,
                              {std::move(z.sources), std::move(y.sources), std::move(x.sources)},
                              element_bytes(input_dtype), machine));
    }
    if (auto work = machine.is_gpu() ? filter_on_gpu(job, machine) : filter_on_cpu(job, machine))
      return *std::move(work);
    return only(general_step(std::move(job), machine));
  }
};

// Whether a kernel would reach such a pixel depends on its tiles, and a limit should not.
void expect_near_pixels(const Image& image, halops_dtype dtype, const char* name) {
  for (const Dim& axis : image.space) {
    const int64_t stride = std::abs(axis.stride) / element_bytes(dtype);
    if (axis.extent > 1 && stride > kMaxExtent) refuse_far_stride(name, stride);
  }
}

Work plan(const Operands& call, const halops_resize_options& options, halops_dtype dtype,
          const Machine& machine) {
  const halops_tensor& x = call[kInput];
  const ResizeQuery query = query_resize(x.shape, options);
  expect_computable(x.dtype, dtype, options.mode == HALOPS_RESIZE_NEAREST);
  const bool crops = query.coordinates == HALOPS_TF_CROP_AND_RESIZE;
  const uint64_t extrapolation =
      crops ? to_element(options.extrapolation_value, dtype, "extrapolation_value").bits : 0;
  if (!call.expect_output(query.output, dtype)) return {};

  Region inside{{x.shape, query, options, x.dtype, dtype},
                {x, query.layout},
                {call[kOutput], query.layout},
                x.dtype,
                dtype,
                machine};
  if (!inside.rules.is_nearest()) expect_near_pixels(inside.input, x.dtype, "x");
  bool has_inside = true;
  bool has_outside = false;
  for (int i = 0; i < 3; ++i) {
    inside.ranges[i] = inside.rules.inside(i);
    has_inside = has_inside && inside.ranges[i].size() > 0;
    has_outside = has_outside || inside.ranges[i].size() < inside.output.space[i].extent;
  }
  Work work;
  if (has_outside) work = only(fill(inside.output, dtype, extrapolation, machine));
  if (has_inside) append(work, inside.work());
  return work;
}

}  // namespace

void plan_resize(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::resize, plan, parts, options, machine);
}

}  // namespace halops::glue
