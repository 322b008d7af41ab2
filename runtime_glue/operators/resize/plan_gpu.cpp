#include "operators/resize/plan_gpu.h"

#include "contracts/gpu_tiles.h"
#include "operators/common/candidates.h"
#include "operators/resize/taps.h"

namespace halops::glue {
namespace {

class GpuPlanner {
 public:
  GpuPlanner(const PlaneResize& job, const Machine& machine)
      : job_(job),
        machine_(machine),
        arithmetic_(job.passes->rounds ? Arithmetic::kPillow : Arithmetic::kFloat),
        variant_(variant_of(arithmetic_, job.input.dtype, job.output.dtype)) {}

  std::optional<Step> step() const {
    return first_of<Step>(*this, {&GpuPlanner::by_strips, &GpuPlanner::by_windows});
  }

 private:
  contracts::TapArguments taps(const tables::TapTable& table, bool is_first) const {
    return adapted_taps(table, arithmetic_, is_first, job_.input.dtype);
  }

  Offer<Step> by_strips() const {
    // Up to cubic's window, finding a pixel in the cache again costs less than a barrier.
    constexpr int64_t kMostUnsharedTaps = 16;
    const auto kernel = machine_.find(contracts::resize_strips, variant_);
    if (!kernel || job_.columns->taps * job_.rows->taps <= kMostUnsharedTaps || job_.passes->y_first ||
        !job_.input.has_flat_rows() || !job_.output.has_flat_rows())
      return {};
    const int64_t strip_rows = job_.rows->envelope().span(contracts::kStripTile.height);
    // Threads take four rows at a time. Pillow's first pass ends in bytes.
    const int64_t shared_bytes =
        (strip_rows + 3) * contracts::kStripTile.width * (arithmetic_ == Arithmetic::kPillow ? 1 : 4);
    if (shared_bytes > contracts::kSharedBytes) return {};
    return {"resize_strips", [=] {
              tables::TapTable columns = *job_.columns;
              adapt(columns, arithmetic_, true, job_.input.dtype);
              const auto [sources, weights] = transposed_tables(columns, arithmetic_);
              contracts::ResizeStripsArguments arguments;
              arguments.input = job_.input.flat_view(kInput);
              arguments.x_sources = sources;
              arguments.x_weights = weights;
              arguments.y = taps(*job_.rows, false);
              arguments.strip_rows = strip_rows;
              arguments.channels = job_.input.channels.extent;
              arguments.clips = job_.passes->clips;
              arguments.output = job_.output.flat_view(kOutput);
              return if_it_fits({kernel, arguments, job_.outer});
            }};
  }

  Offer<Step> by_windows() const {
    const auto kernel = machine_.find(
        job_.passes->y_first ? contracts::resize_windows_y_first : contracts::resize_windows, variant_);
    if (!kernel) return {};
    return {"resize_windows", [=] {
              contracts::ResizeWindowsArguments arguments;
              arguments.input = job_.input.view(kInput);
              arguments.x = taps(*job_.columns, true);
              arguments.y = taps(*job_.rows, false);
              arguments.clips = job_.passes->clips;
              arguments.output = job_.output.view(kOutput);
              return if_it_fits({kernel, arguments, job_.outer});
            }};
  }

  const PlaneResize& job_;
  const Machine& machine_;
  Arithmetic arithmetic_;
  contracts::Variant variant_;
};

}  // namespace

std::optional<Work> filter_on_gpu(const Filtering& job, const Machine& machine) {
  if (job.as_opencv) return {};
  const std::optional<PlaneResize> planes = as_planes(job, kOutput);
  if (!planes || planes->needs_tiles() || !planes->has_small_gains() || planes->has_many_taps()) return {};
  return only(GpuPlanner(*planes, machine).step());
}

}  // namespace halops::glue
