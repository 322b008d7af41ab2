#include "operators/sample/loading.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace halops::glue {
namespace {

constexpr int64_t kMostLoadedBytes = 512 << 20;

class Loader {
 public:
  Loader(const Sampling& job, const Machine& machine)
      : job_(job),
        machine_(machine),
        source_(job.pixels(kInput)),
        dtype_(job.input_dtype == HALOPS_UINT8 && job.output_dtype == HALOPS_UINT8 ? HALOPS_UINT8
                                                                                   : HALOPS_FLOAT32),
        // The output's order needs no finisher, and a planar view's needs no transposition.
        is_planar_(source_.channels.extent == 1 || source_.has_planar_rows() ||
                   !job.pixels(kOutput).has_dense_pixels()) {
    if (is_planar_) {
      // Planes are loaded a few at a time, so that they are still in cache when they are sampled.
      constexpr int64_t kGroupBytes = 1 << 20;
      constexpr int64_t kFewPlanes = 4;
      const int64_t planes = source_.channels.extent;
      const int64_t plane_bytes =
          std::min(job.input.pixel_count(), kMostLoadedBytes) * contracts::bytes_of(dtype_);
      int64_t group = std::min({planes, std::max(kGroupBytes / plane_bytes, kFewPlanes),
                                std::max<int64_t>(kMappedBytes / plane_bytes, 1)});
      while (planes % group != 0) --group;
      source_.channels.extent = group;
    }
  }

  bool pays() const {
    // In cycles for each element: what a gather of words saves on a tap, and what scratch memory costs.
    constexpr double kSavedOnTap = 1;
    constexpr double kSavedOnTapOfChannels = 0.35;
    constexpr double kToStore = 0.2;
    constexpr double kToMapByte = 0.3;
    constexpr int64_t kManyChannels = 8;
    const auto real = [](int64_t count) { return static_cast<double>(count); };
    const double channels = real(source_.channels.extent);
    const double bytes = real(job_.input.pixel_count()) * channels * contracts::bytes_of(dtype_);
    if (bytes > kMostLoadedBytes) return false;
    const bool has_channels =
        source_.has_dense_pixels() && source_.channels.extent >= kManyChannels && job_.patch_size() > 1;
    const double taps = real(job_.output.pixel_count()) * channels * std::pow(job_.patch_size(), job_.rank);
    const double to_load = staging_cycles(source_, dtype_) + kToStore * real(source_.elements());
    return taps * (has_channels ? kSavedOnTapOfChannels : kSavedOnTap) >
           to_load * real(job_.input.z().extent) + (bytes >= kMappedBytes ? kToMapByte * bytes : 0);
  }

  std::optional<Work> work() const {
    const Pixels loaded = dense();
    const int64_t slice_bytes = loaded.y.extent * loaded.y.stride;
    Tiler tiler(machine_, {});
    const int64_t rows = kTileBytes / (loaded.row_elements() * loaded.bytes());
    for (int64_t z = 0; z < job_.input.z().extent; ++z) {
      for (const IndexRange range : even_ranges(loaded.y.extent, std::max(rows, kLeastRows))) {
        Pixels from = source_.rows(range);
        Pixels to = loaded.rows(range);
        from.at.offset += z * job_.input.z().stride;
        to.at.offset += z * slice_bytes;
        tiler.start_tile();
        tiler.move(from, {}, to);
      }
    }
    Work loading;
    if (!std::move(tiler).append_to(loading)) return {};

    Sampling rest = job_;
    rest.input_dtype = dtype_;
    rest.input.space = {Dim{job_.input.z().extent, slice_bytes}, loaded.y, loaded.x};
    rest.channels.extent = loaded.channels.extent;
    rest.channels.stride[kInput] = loaded.channels.stride;
    rest.outer = {};
    std::optional<Work> work = plan_dense_sampling(rest, machine_);
    if (!work) return {};
    Task& task = work->front();
    task.loaders = std::move(loading.front().tiles);
    task.loaded_bytes = job_.input.pixel_count() * loaded.channels.extent * loaded.bytes();
    task.scratch_bytes = std::max(task.scratch_bytes, loading.front().scratch_bytes);
    task.outer = job_.outer;
    Axis groups = {job_.channels.extent / loaded.channels.extent, job_.channels.stride};
    for (int64_t& stride : groups.stride) stride *= loaded.channels.extent;
    task.outer.insert(task.outer.begin(), groups);
    return work;
  }

 private:
  // A transposing loader needs a vector of them.
  static constexpr int64_t kLeastRows = 32;

  Pixels dense() const {
    const int64_t bytes = contracts::bytes_of(dtype_);
    const int64_t channels = source_.channels.extent;
    const int64_t pixel_bytes = is_planar_ ? bytes : channels * bytes;
    return {{kOutput},
            dtype_,
            {channels, is_planar_ ? job_.input.pixel_count() * bytes : bytes},
            {source_.x.extent, pixel_bytes},
            {source_.y.extent, source_.x.extent * pixel_bytes}};
  }

  const Sampling& job_;
  const Machine& machine_;
  Pixels source_;  // Only the channels that are loaded together.
  halops_dtype dtype_;
  bool is_planar_;
};

}  // namespace

Offer<Work> sampling_after_loading(const Sampling& job, const Machine& machine) {
  if (!machine.cuts_tiles() || job.picks() || job.input_dtype == HALOPS_FLOAT64) return {};
  const Loader loader(job, machine);
  if (!loader.pays()) return {};
  return {"sample_loaded", [loader] { return loader.work(); }};
}

}  // namespace halops::glue
