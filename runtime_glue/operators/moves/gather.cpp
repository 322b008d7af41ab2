#include "operators/moves/gather.h"

#include "operators/common/candidates.h"
#include "operators/moves/copy.h"
#include "operators/moves/words.h"
#include "tables/vector_groups.h"

namespace halops::glue {
namespace {

// How many times over each input index is repeated, or 0 if the sources are anything else.
int64_t repeats(const Sources& sources, int64_t input_extent) {
  const auto count = static_cast<int64_t>(sources.size());
  if (count % input_extent != 0) return 0;
  const int64_t factor = count / input_extent;
  for (int64_t i = 0; i < count; ++i) {
    if (sources[i] != i / factor) return 0;
  }
  return factor;
}

// A whole-number enlargement is a copy from a view that repeats each pixel.
std::optional<Axes> as_enlargement(const Image& input, const Image& output, const Spatial<Sources>& sources) {
  Axes axes = {joint_axis(input.batch, output.batch), joint_axis(input.channels, output.channels),
               joint_axis(input.block, output.block)};
  for (int i = 0; i < 3; ++i) {
    const int64_t factor = repeats(sources[i], input.space[i].extent);
    if (factor == 0) return {};
    axes.push_back({factor, {0, 0, output.space[i].stride}});
    axes.push_back({input.space[i].extent, {input.space[i].stride, 0, output.space[i].stride * factor}});
  }
  return axes;
}

class GatherPlanner {
 public:
  GatherPlanner(const Image& input, const Image& output, const Spatial<Sources>& sources,
                int64_t element_bytes, const Machine& machine)
      : input_(input),
        output_(output),
        sources_(sources),
        carried_(input, output),
        bytes_(element_bytes),
        machine_(machine) {}

  Step step() {
    Axes others = carried_.outer;
    for (int i = 0; i < 3; ++i) others.push_back(joint_axis(input_.space[i], output_.space[i]));
    if (machine_.is_gpu())
      return in_widest_words(carried_.inner, bytes_, others,
                             [&](const Axis& run, int64_t bytes) { return general(run, bytes); });
    bytes_ = widened(carried_.inner, bytes_, others, contracts::gather_general, machine_);
    auto step = first_of<Step>(*this, {&GatherPlanner::by_columns, &GatherPlanner::by_runs});
    return step ? *std::move(step) : general(carried_.inner, bytes_);
  }

 private:
  GatherAxis along(int axis) const { return {input_.space[axis], output_.space[axis], sources_[axis]}; }
  int64_t pixel_bytes() const { return carried_.inner.extent * bytes_; }

  bool has_runs() const {
    return carried_.inner.is_dense(bytes_) && carried_.inner.extent > 1 &&
           pixel_bytes() >= contracts::kLeastGatheredBytes;
  }

  // A table over the elements of a row, for small pixels.
  Offer<Step> by_columns() const {
    const Axis& inner = carried_.inner;
    if (has_runs() ? pixel_bytes() >= tables::kGroupBytes : inner.extent > contracts::kMostLanes) return {};
    return {"gather_columns", [this, &inner]() -> std::optional<Step> {
              GatherAxis row = copied({});
              if (!extend_row(row, copied(inner), bytes_) || !extend_row(row, along(2), bytes_)) return {};
              GatherAxes own = {std::move(row), along(1), along(0)};
              const int64_t dense = dense_bytes({inner, {input_.x().extent, {input_.x().stride}}}, bytes_);
              auto step = try_shuffle(own, carried_.outer, dense, bytes_, machine_);
              if (step || has_runs()) return step;
              return try_columns(std::move(own), carried_.outer, bytes_, machine_);
            }};
  }

  Offer<Step> by_runs() const {
    const auto kernel = machine_.find(contracts::gather_runs);
    if (!kernel || !has_runs()) return {};
    return {"gather_runs", [this, kernel] {
              return if_it_fits(gather(kernel, in_words(carried_.inner, bytes_, 1),
                                       {along(2), along(1), along(0)}, carried_.outer, 1));
            }};
  }

  Step general(const Axis& run, int64_t bytes) const {
    return fitted(gather(machine_.require(contracts::gather_general, of_width(bytes)), run,
                         {along(2), along(1), along(0)}, carried_.outer, bytes));
  }

  const Image &input_, &output_;
  const Spatial<Sources>& sources_;
  CarriedAxes carried_;
  int64_t bytes_;
  const Machine& machine_;
};

}  // namespace

Step gather_step(const Image& input, const Image& output, const Spatial<Sources>& sources,
                 int64_t element_bytes, const Machine& machine) {
  if (auto axes = machine.is_gpu() ? std::nullopt : as_enlargement(input, output, sources))
    return copy_step(*std::move(axes), element_bytes, machine);
  return GatherPlanner(input, output, sources, element_bytes, machine).step();
}

}  // namespace halops::glue
