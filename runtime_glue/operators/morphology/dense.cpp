#include "operators/morphology/dense.h"

#include <algorithm>
#include <cstdlib>

namespace halops::glue {
namespace {

using TapsKernel = KernelOf<contracts::DilateArguments>;

// Narrower rows fill too few vectors to repay what most kernels spend on each.
constexpr int64_t kNarrowRow = 24;
constexpr int64_t kManyChannels = 16;

// A tile's input is staged whole, and a larger stride would skip most of it.
constexpr int64_t kMostStagedStride = 8;

// Cycles, for the estimates.
constexpr double kToTapVector = 0.6;
constexpr double kToStageVector = 2;
constexpr double kToStageElement = 1.5;
constexpr double kToStartRow = 30;

class DensePlanner {
 public:
  DensePlanner(const Dilation& job, const Machine& machine)
      : job_(job),
        machine_(machine),
        sum_bytes_(contracts::bytes_of(contracts::sum_dtype(job.input.dtype))),
        has_flat_rows_(has_flat_rows(job)) {}

  Offer<Link> offer() const {
    if (job_.input.dtype != job_.output.dtype || !window_is_worth_staging(job_)) return {};
    return first_offer<Link>(
        *this, {&DensePlanner::by_small_planes, &DensePlanner::across_planes, &DensePlanner::by_pooling,
                &DensePlanner::by_chain, &DensePlanner::by_rows, &DensePlanner::by_pixels,
                &DensePlanner::by_channels, &DensePlanner::by_planes});
  }

 private:
  int64_t padded_width() const { return job_.output.x.extent * job_.x.stride + job_.x.reach(); }
  int64_t padded_height() const { return job_.output.y.extent * job_.y.stride + job_.y.reach(); }

  TapsKernel find(const contracts::Form<contracts::DilateArguments>& form,
                  int64_t extent = Machine::kAnyExtent) const {
    if (std::max(job_.x.stride, job_.y.stride) > kMostStagedStride) return {};
    return machine_.find(form, {job_.input.dtype, job_.input.dtype}, extent);
  }

  // `sums` is how many it computes for each output, and `in_vectors` whether it stages the input that way.
  double cycles(TapsKernel kernel, double sums, bool in_vectors) const {
    const double lanes = static_cast<double>(kernel->vector_bytes) / static_cast<double>(sum_bytes_);
    const auto taps = static_cast<double>(job_.mask ? job_.mask->set_count() : job_.tap_count());
    const auto staged =
        static_cast<double>(padded_width()) * static_cast<double>(padded_height() * job_.channels());
    return static_cast<double>(job_.output.elements()) * sums * (kToStageVector + kToTapVector * taps) /
               lanes +
           staged * (in_vectors ? kToStageVector / lanes : kToStageElement);
  }

  Offer<Link> offer(TapsKernel kernel, Rows rows, double cycles) const {
    return {kernel->form, [&job = job_, kernel, rows] { return linked(by_taps(job, kernel, rows), job); },
            cycles};
  }

  double to_start_rows() const { return kToStartRow * static_cast<double>(padded_height()); }

  Offer<Link> by_small_planes() const {
    constexpr int64_t kMostRowBytes = 512;
    constexpr int64_t kMostStaged = 1 << 15;
    // A mask is the same for each channel, so those can be part of the row.
    const int64_t channels = job_.channels();
    if (!has_flat_rows_ || (channels > 1 && (!job_.is_mask() || job_.x.stride > 1))) return {};
    const int64_t width = job_.input.row_elements();
    const int64_t row_bytes = padded_width() * channels * sum_bytes_;
    if (width < contracts::kLeastSmallRow || row_bytes > kMostRowBytes ||
        padded_height() > kMostStaged / (padded_width() * channels))
      return {};

    // It also sums the windows that start in the padding after a row, and those that a stride skips. These
    // bound that waste, in sums for each pixel and in bytes of sums for each row.
    constexpr int64_t kMostWastedSums = 48;
    constexpr int64_t kMostStridedBytes = 5120;
    const int64_t row_sum_bytes = row_bytes * job_.tap_count();
    const bool wastes = job_.tap_count() * job_.x.reach() * channels > kMostWastedSums * width ||
                        (job_.is_strided() && row_sum_bytes > kMostStridedBytes);
    // A mask's own kernels share maxima between taps. A row costs them this many bytes of sums for each tap
    // of the mask's two sides, and may be widened by a third to fit them.
    constexpr int64_t kChainBytesToTap = 400;
    const bool may_share = job_.is_mask() && job_.x.stride == 1 &&
                           machine_.find(contracts::dilate_flat, chain_variant(job_), width + width / 3) &&
                           row_sum_bytes > kChainBytesToTap * (job_.x.taps + job_.y.taps);
    // Threads cannot share a plane.
    constexpr int64_t kMostBytesOnOneThread = 1 << 21;
    const bool needs_threads = job_.outer.empty() && row_sum_bytes * padded_height() > kMostBytesOnOneThread;
    const TapsKernel kernel =
        wastes || may_share || needs_threads ? TapsKernel{} : find(contracts::dilate_small);
    if (!kernel) return {};
    const double sums =
        static_cast<double>(padded_width() * job_.y.stride) / static_cast<double>(job_.output.x.extent);
    return offer(kernel, Rows::kFlat, cycles(kernel, sums, true));
  }

  // Rows of small planes fill no vector, so vectors run across the planes.
  Offer<Link> across_planes() const {
    if (job_.channels() > 1 || job_.output.x.extent >= kNarrowRow ||
        job_.output.x.extent < contracts::kSideBySide || job_.outer.empty())
      return {};
    const Axis& planes = job_.outer.front();
    const auto is_near = [&](int64_t stride) { return std::abs(stride) <= kMaxExtent / planes.extent; };
    if (planes.extent < kManyChannels || !std::all_of(planes.stride.begin(), planes.stride.end(), is_near))
      return {};
    const TapsKernel kernel = find(contracts::dilate_channels, planes.extent);
    if (!kernel) return {};
    const auto bind = [&job = job_, kernel] {
      Dilation across = job;
      const Axis channels = take_innermost(across.outer);
      across.input.channels = channels.of(kInput);
      across.filter.channels = channels.of(kSecond);
      across.output.channels = channels.of(kOutput);
      return linked(by_taps(across, kernel), across);
    };
    return {"dilate_across_planes", bind,
            cycles(kernel, 1, false) + kToStageElement * static_cast<double>(job_.output.elements())};
  }

  // Staging pixels, or sharing their maxima, pays only where many taps read each.
  Offer<Link> by_pooling() const {
    constexpr int64_t kMostTapsToPixel = 7;
    const bool is_box = job_.mask && job_.mask->set_count() == job_.tap_count();
    if (!is_box || job_.pad_value || !job_.input.has_dense_pixels() || !job_.output.has_dense_pixels() ||
        job_.tap_count() / job_.x.stride / job_.y.stride > kMostTapsToPixel ||
        std::max(job_.x.taps / job_.x.stride, job_.y.taps / job_.y.stride) > kMostTapsToPixel ||
        !job_.is_strided() || !windows_meet_image(job_))
      return {};
    const auto kernel = machine_.find(contracts::dilate_pool, chain_variant(job_), job_.channels());
    if (!kernel) return {};
    const double vectors = static_cast<double>(job_.output.elements()) / kernel.least_extent;
    return {kernel->form, [&job = job_, kernel] { return linked(as_pool(job, kernel), job); },
            vectors * (1 + kToTapVector * static_cast<double>(job_.tap_count()))};
  }

  Offer<Link> by_chain() const {
    if (!job_.mask || job_.x.stride > 1 || !has_flat_rows_ || job_.mask->set_count() == 0) return {};
    const int64_t row = std::min(job_.input.row_elements(), job_.output.row_elements());
    if (!machine_.find(contracts::dilate_flat, chain_variant(job_), row)) return {};
    const tables::MaskChain& chain = job_.mask->chain(job_.y.stride == 1 && job_.y.dilation == 1);
    const auto kernel =
        machine_.find(chain.scans ? contracts::dilate_box : contracts::dilate_flat, chain_variant(job_), row);
    const double vectors = static_cast<double>(padded_width()) *
                           static_cast<double>(job_.channels() * job_.input.bytes()) *
                           static_cast<double>(job_.output.y.extent * job_.y.stride) / kernel->vector_bytes;
    return {kernel->form,
            [&job = job_, kernel, &chain] { return linked(glue::by_chain(job, kernel, chain), job); },
            vectors * (kToStageVector + kToTapVector * static_cast<double>(chain.cost())) + to_start_rows()};
  }

  bool reach_fits_row() const {
    return has_flat_rows_ && job_.x.reach() * job_.channels() <= contracts::kMostRowReach;
  }

  Offer<Link> by_rows() const {
    // The end of a flat row may be stored element by element, so it should be a small part.
    const int64_t least_row = job_.input.dtype == HALOPS_UINT8 ? 512 : 128;
    const int64_t row = job_.output.row_elements();
    const TapsKernel kernel = job_.is_strided() || !reach_fits_row() || row < least_row
                                  ? TapsKernel{}
                                  : find(contracts::dilate_rows, row);
    if (!kernel) return {};
    return offer(kernel, Rows::kFlat, cycles(kernel, 1, true) + to_start_rows());
  }

  // For interleaved channels that fill a few vectors at most. Sums at the pixels that a stride skips cost
  // less than staging such channels apart, unless the taps are very many.
  Offer<Link> by_pixels() const {
    constexpr int64_t kSumsToStagedPixel = 20;  // In vectors.
    constexpr int64_t kMostVectors = 3;
    if (planes_stage_in_vectors() || !reach_fits_row()) return {};
    const TapsKernel kernel = find(contracts::dilate_pixels);
    if (!kernel) return {};
    const int64_t pixel_bytes = job_.channels() * sum_bytes_;
    const int64_t wasted = job_.tap_count() * (job_.x.stride - 1) * pixel_bytes / kernel->vector_bytes;
    if ((job_.is_strided() ? pixel_bytes > kMostVectors * kernel->vector_bytes
                           : pixel_bytes >= kernel->vector_bytes) ||
        wasted > kSumsToStagedPixel * job_.x.stride * job_.y.stride)
      return {};
    const auto pixels = static_cast<double>(job_.output.x.extent * job_.output.y.extent);
    return offer(kernel, Rows::kFlatInput,
                 cycles(kernel, static_cast<double>(job_.x.stride), true) + kToStageElement * pixels +
                     to_start_rows());
  }

  Offer<Link> by_channels() const {
    const bool is_dense = job_.input.has_dense_pixels() && job_.output.has_dense_pixels();
    if ((!is_dense && job_.channels() < kManyChannels) || job_.output.x.extent < contracts::kSideBySide)
      return {};
    const TapsKernel kernel = find(contracts::dilate_channels, job_.channels());
    if (!kernel) return {};
    return offer(kernel, Rows::kAsGiven, cycles(kernel, 1, is_dense));
  }

  bool planes_stage_in_vectors() const { return job_.channels() == 1 && job_.x.stride <= 2; }

  Offer<Link> by_planes() const {
    // A tile may pass the last row by this many.
    constexpr int64_t kSpareRows = 8;
    if (job_.channels() > kManyChannels ||
        padded_height() + kSpareRows * job_.y.stride > kMaxExtent / job_.x.stride)
      return {};
    const TapsKernel kernel = find(contracts::dilate_planes, job_.output.x.extent);
    if (!kernel) return {};
    const double to_scatter =
        job_.output.has_flat_rows() ? 0 : kToStageElement * static_cast<double>(job_.output.elements());
    return offer(kernel, Rows::kDealt,
                 cycles(kernel, 1, planes_stage_in_vectors() && job_.input.has_flat_rows()) + to_scatter +
                     to_start_rows() * static_cast<double>(job_.x.stride));
  }

  const Dilation& job_;
  const Machine& machine_;
  int64_t sum_bytes_;
  bool has_flat_rows_;
};

}  // namespace

Offer<Link> dense_offer(const Dilation& job, const Machine& machine) {
  return DensePlanner(job, machine).offer();
}

int64_t least_chain_width(const Dilation& job, const Machine& machine) {
  return divided_up(machine.nearest(contracts::dilate_flat, chain_variant(job), 0).least_extent,
                    job.channels());
}

}  // namespace halops::glue
