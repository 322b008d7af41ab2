#include "operators/sample/loading.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/huge_pages.h"

namespace halops::glue {
namespace {

constexpr int64_t kMostLoadedBytes = 512 << 20;

// A few, so that they share footprints and are still in cache when they are sampled. It divides their count.
int64_t planes_at_once(int64_t planes, int64_t pixels, halops_dtype dtype) {
  constexpr int64_t kCachedBytes = 1 << 20;
  constexpr int64_t kFewPlanes = 4;
  const int64_t plane_bytes = std::min(pixels, kMostLoadedBytes) * contracts::bytes_of(dtype);
  const int64_t wanted = std::max(kCachedBytes / plane_bytes, kFewPlanes);
  int64_t best = 1;
  for (int64_t group = 2; group <= std::min(planes, kMappedBytes / plane_bytes); ++group) {
    if (group > wanted && best >= kFewPlanes) break;
    if (planes % group == 0) best = group;
  }
  return best;
}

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
    if (is_planar_)
      source_.channels.extent = planes_at_once(source_.channels.extent, job.input.pixel_count(), dtype_);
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
    const Dim z = {job_.input.z().extent, loaded.y.extent * loaded.y.stride};
    Sampling rest = job_;
    rest.input_dtype = dtype_;
    rest.input.space = {z, loaded.y, loaded.x};
    rest.channels.extent = loaded.channels.extent;
    rest.channels.stride[kInput] = loaded.channels.stride;
    rest.outer = {};
    std::optional<Work> work = plan_dense_sampling(rest, machine_);
    Work loading;
    if (!work || !tiles_to(loaded, z).append_to(loading)) return {};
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
  Tiler tiles_to(const Pixels& loaded, const Dim& z) const {
    // A transposition works on squares of up to this many rows and columns.
    constexpr int64_t kLeastSide = 32;
    const int64_t fitting = std::max<int64_t>(kTileBytes / (loaded.channels.extent * loaded.bytes()), 1);
    const int64_t rows = std::min(std::max(fitting / loaded.x.extent, kLeastSide), loaded.y.extent);
    Tiler tiler(machine_, {});
    for (const IndexRange slices : even_ranges(z.extent, fitting / (loaded.x.extent * loaded.y.extent))) {
      for (const IndexRange strip : even_ranges(loaded.y.extent, rows)) {
        // Rows stay whole unless they are very long, since short runs stream badly.
        for (const IndexRange panel :
             even_ranges(loaded.x.extent, std::max(4 * fitting / rows, kLeastSide))) {
          tiler.start_tile();
          tiler.move(source_.columns(panel).rows(strip).slices(job_.input.z(), slices), {},
                     loaded.columns(panel).rows(strip).slices(z, slices));
        }
      }
    }
    return tiler;
  }

  // A task's loaders have it as their output.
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
