#include "operators/morphology/plan_gpu.h"

#include "contracts/gpu_tiles.h"
#include "operators/common/candidates.h"

namespace halops::glue {
namespace {

using contracts::kSharedBytes, contracts::kWindowTile, tables::MaskChain;

// Of a block's tile with this much around it.
int64_t tile_bytes(int64_t reach_x, int64_t reach_y, int64_t element_bytes) {
  return (kWindowTile.width + reach_x) * (kWindowTile.height + reach_y) * element_bytes;
}

class GpuPlanner {
 public:
  GpuPlanner(const Dilation& job, const Machine& machine) : job_(job), machine_(machine) {}

  std::optional<Link> link() const {
    if (job_.input.dtype != job_.output.dtype) return {};
    return first_of<Link>(*this,
                          {&GpuPlanner::by_chain, &GpuPlanner::by_shared_tiles, &GpuPlanner::by_windows});
  }

 private:
  bool has_tiles() const {
    return !job_.is_strided() && has_flat_rows(job_) && window_is_worth_staging(job_);
  }

  // Whether a block holds every level of a chain.
  bool fits_in_block(const MaskChain& chain) const {
    const int64_t pixel = job_.x.dilation * job_.channels();
    int64_t columns = job_.x.taps - 1;
    int64_t rows = job_.y.taps - chain.first_rows;
    int64_t total = 0;
    for (size_t level = 0; level <= MaskChain::kMostLinks; ++level) {
      total += tile_bytes(columns * pixel, rows * job_.y.dilation, job_.input.bytes());
      if (level >= chain.links.size() || chain.links[level].empty()) continue;
      columns -= chain.links[level].back().x;
      rows -= chain.links[level].back().y;
    }
    return total <= kSharedBytes;
  }

  Offer<Link> by_chain() const {
    const auto kernel = machine_.find(contracts::dilate_flat, chain_variant(job_));
    if (!kernel || !job_.mask || job_.mask->set_count() == 0 || !has_tiles() ||
        !fits_in_block(job_.mask->chain(false)))
      return {};
    return {"dilate_flat",
            [=] { return linked(glue::by_chain(job_, kernel, job_.mask->chain(false)), job_); }};
  }

  Offer<Link> offer(const contracts::Form<contracts::DilateArguments>& form, Rows rows) const {
    const auto kernel = machine_.find(form, {job_.input.dtype, job_.output.dtype});
    if (!kernel) return {};
    return {form.name, [=] { return linked(by_taps(job_, kernel, rows), job_); }};
  }

  Offer<Link> by_shared_tiles() const {
    // A tile is worth sharing if its windows read each of its elements this many times.
    constexpr int64_t kLeastReads = 4;
    constexpr int64_t kSumBytes = 4;
    if (!has_tiles()) return {};
    const int64_t bytes = tile_bytes(job_.x.reach() * job_.channels(), job_.y.reach(), kSumBytes);
    if (bytes > kSharedBytes || job_.output.row_elements() < kWindowTile.width / 2 ||
        kLeastReads * bytes > tile_bytes(0, 0, kSumBytes) * job_.tap_count())
      return {};
    return offer(contracts::dilate_rows, Rows::kFlat);
  }

  Offer<Link> by_windows() const {
    if (!window_is_worth_staging(job_)) return {};
    return offer(contracts::dilate_channels, Rows::kAsGiven);
  }

  const Dilation& job_;
  const Machine& machine_;
};

}  // namespace

std::optional<Work> dilate_on_gpu(const Dilation& job, const Machine& machine) {
  return only(GpuPlanner(job, machine).link());
}

}  // namespace halops::glue
