#include "operators/resize/general.h"

#include <algorithm>
#include <utility>

#include "operators/resize/taps.h"

namespace halops::glue {
namespace {

template <typename T>
void permute(Spatial<T>& list, const Spatial<int>& order) {
  list = {std::move(list[order[0]]), std::move(list[order[1]]), std::move(list[order[2]])};
}

// The kernel filters x first and z last. An axis that grows waits for those that shrink, or the passes
// between them would work on an image that is large in both.
void order_passes(Filtering& job) {
  if (job.y_first) return permute_axes(job, {0, 2, 1});
  if (!job.order_is_free()) return;
  Spatial<int> order = {0, 1, 2};
  const auto grows = [&](int axis) { return job.growth[axis] > 1; };
  const auto shrinks = [&](int axis) { return job.growth[axis] < 1; };
  for (const auto& [later, earlier] : {std::pair{1, 2}, {0, 2}, {0, 1}}) {
    if (grows(order[earlier]) && shrinks(order[later])) std::swap(order[earlier], order[later]);
  }
  job.clips = false;
  permute_axes(job, order);
}

Step as_opencv(Filtering job, const Axis& channels, Axes outer, const Machine& machine) {
  constexpr int64_t kCost = 16;
  contracts::ResizeWindowsArguments arguments{};
  arguments.input = {kInput, HALOPS_UINT8, {channels.of(kInput), job.input.x(), job.input.y()}};
  arguments.x = tap_arguments(std::move(job.taps[2]), Arithmetic::kOpenCv, true);
  arguments.y = tap_arguments(std::move(job.taps[1]), Arithmetic::kOpenCv, false);
  arguments.output = {kOutput, HALOPS_UINT8, {channels.of(kOutput), job.output.x(), job.output.y()}};
  const contracts::Variant variant = variant_of(Arithmetic::kOpenCv, HALOPS_UINT8, HALOPS_UINT8);
  return fitted({machine.require(contracts::resize_windows, variant), arguments, std::move(outer), kCost});
}

}  // namespace

void permute_axes(Filtering& job, const Spatial<int>& order) {
  permute(job.input.space, order);
  permute(job.output.space, order);
  permute(job.taps, order);
  permute(job.growth, order);
}

Step general_step(Filtering job, const Machine& machine, Axes outer) {
  CarriedAxes carried(job.input, job.output);
  if (job.alpha) {
    carried.inner = joint_axis(job.input.channels, job.output.channels);
    carried.outer = {joint_axis(job.input.batch, job.output.batch)};
  }
  outer.insert(outer.end(), carried.outer.begin(), carried.outer.end());
  if (job.as_opencv) return as_opencv(std::move(job), carried.inner, std::move(outer), machine);
  order_passes(job);
  const int64_t cost = 16 * (job.taps[1].taps + job.taps[2].taps);
  const auto taps = [&](int axis) {
    return adapted_taps(std::move(job.taps[axis]), Arithmetic::kDouble, axis == 2, job.input_dtype);
  };
  contracts::GeneralResizeArguments arguments;
  arguments.input = {
      kInput, job.input_dtype, {carried.inner.of(kInput), job.input.x(), job.input.y(), job.input.z()}};
  arguments.x = taps(2);
  arguments.y = taps(1);
  arguments.z = taps(0);
  arguments.clips = job.clips;
  arguments.rounds = job.rounds;
  arguments.alpha = job.alpha;
  arguments.output = {
      kOutput, job.output_dtype, {carried.inner.of(kOutput), job.output.x(), job.output.y(), job.output.z()}};
  return fitted(
      {machine.require(contracts::resize_general, {job.input_dtype, job.output_dtype, HALOPS_FLOAT64}),
       arguments, std::move(outer), cost});
}

}  // namespace halops::glue
