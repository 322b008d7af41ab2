#include "operators/resize/planes.h"

#include <algorithm>
#include <numeric>

namespace halops::glue {
namespace {

using tables::TapTable;

bool continues(const Dim& rows, const Dim& z) {
  return (rows.extent == 1 || z.is_dense(rows.stride * rows.extent)) && rows.extent * z.extent <= kMaxExtent;
}

Dim joined(const Dim& rows, const Dim& z) {
  return {rows.extent * z.extent, rows.extent == 1 ? z.stride : rows.stride};
}

// Numbers the rows of all planes by their addresses, in steps of the largest stride that reaches each.
bool number_rows_by_address(PlaneResize& planes, TapTable& table, const Image& input) {
  const Dim& y = input.y();
  const Dim& z = input.z();
  const int64_t step = std::max<int64_t>(std::gcd(y.stride, z.stride), planes.input.bytes());
  const auto lowest_of = [](const Dim& dim) { return std::min<int64_t>((dim.extent - 1) * dim.stride, 0); };
  const int64_t lowest = lowest_of(y) + lowest_of(z);
  const int64_t count =
      ((y.extent - 1) * std::abs(y.stride) + (z.extent - 1) * std::abs(z.stride)) / step + 1;
  if (count > kMaxExtent) return false;
  for (int32_t& source : table.sources)
    source =
        static_cast<int32_t>((source / y.extent * z.stride + source % y.extent * y.stride - lowest) / step);
  planes.input.at.offset += lowest;
  planes.input.y = {count, step};
  planes.has_sparse_rows = true;
  return true;
}

bool fold_volume(PlaneResize& planes, const Filtering& job) {
  const auto& [z, y, x] = job.taps;
  // One table for both axes multiplies their taps. Beyond a few, it must not dwarf the tensors.
  constexpr int64_t kFewTaps = 64;
  constexpr double kSmallTable = 1 << 16;
  const double entries = static_cast<double>(z.sources.size()) * static_cast<double>(y.sources.size());
  const double pixels =
      static_cast<double>(job.input.pixel_count()) + static_cast<double>(job.output.pixel_count());
  const bool order_shows = job.rounds || (job.clips && overshoots(y));
  if (order_shows || (z.taps * y.taps > kFewTaps && entries > std::max(pixels, kSmallTable)) ||
      job.input.z().extent * job.input.y().extent > kMaxExtent || z.outputs() * y.outputs() > kMaxExtent)
    return false;

  TapTable table = TapTable::product(z, y, job.input.y().extent);
  planes.input.y = joined(job.input.y(), job.input.z());
  if (!continues(job.input.y(), job.input.z()) && !number_rows_by_address(planes, table, job.input))
    return false;
  planes.output.y = joined(job.output.y(), job.output.z());
  if (!continues(job.output.y(), job.output.z())) {
    planes.output_planes = job.output.z();
    planes.rows_to_plane = job.output.y().extent;
  }
  planes.own_rows = std::make_shared<TapTable>(std::move(table));
  planes.row_step /= job.growth[0];
  planes.is_volume = true;
  return true;
}

}  // namespace

bool PlaneResize::has_small_gains() const {
  // Beyond these, sums leave int32, or the range in which float32 ones round to an integer cheaply.
  constexpr double kMostPillowGain = 2;
  constexpr double kMostGain = 8;
  return std::max(columns->gain, rows->gain) <= (passes->rounds ? kMostPillowGain : kMostGain);
}

bool PlaneResize::has_many_taps() const {
  // With more in the two passes, the rounding error of float32 sums could exceed the promised accuracy.
  constexpr int64_t kMostForBytes = 4096;
  constexpr int64_t kMostFor16Bits = 128;
  constexpr int64_t kMostForFloats = 256;
  const halops_dtype result = result_dtype();
  if (passes->rounds && result == HALOPS_UINT8) return false;
  const int64_t most = is_floating(result)                ? kMostForFloats
                       : contracts::bytes_of(result) == 1 ? kMostForBytes
                                                          : kMostFor16Bits;
  return columns->taps + rows->taps > most;
}

int64_t PlaneResize::work_of_output() const {
  return 2 * (columns->taps + rows->taps * (input.x.extent / output.x.extent + 1));
}

std::optional<PlaneResize> as_planes(const Filtering& job, Role leading) {
  CarriedAxes carried(job.input, job.output, {}, leading);
  if (job.alpha) {
    carried.inner = joint_axis(job.input.channels, job.output.channels);
    carried.outer = {joint_axis(job.input.batch, job.output.batch)};
  }
  const auto pixels = [&](Role role, const Image& image, halops_dtype dtype) {
    return Pixels{{role}, dtype, carried.inner.of(role), image.x(), image.y()};
  };
  PlaneResize planes{&job,
                     &job.taps[2],
                     &job.taps[1],
                     pixels(kInput, job.input, job.input_dtype),
                     pixels(kOutput, job.output, job.output_dtype),
                     std::move(carried.outer),
                     1 / job.growth[2],
                     1 / job.growth[1]};
  if (job.input.z().extent > 1 || job.output.z().extent > 1) {
    if (!fold_volume(planes, job)) return {};
  } else if (job.input.y().extent == 1 && job.output.y().extent == 1 && job.taps[1].taps == 1) {
    // A signal's batch makes the rows.
    const Axis batch = take_innermost(planes.outer);
    planes.input.y = batch.of(kInput);
    planes.output.y = batch.of(kOutput);
    planes.own_rows = std::make_shared<TapTable>(TapTable::identity(batch.extent));
  }
  if (planes.own_rows) planes.rows = planes.own_rows.get();
  return planes;
}

std::optional<PlaneResize> as_planes_for_cpu(const Filtering& job) {
  const Role larger = larger_of(job.input, job.output);
  std::optional<PlaneResize> planes = as_planes(job, larger);
  if (planes && !job.alpha && (larger == kInput ? planes->input : planes->output).has_reversed_pixels()) {
    planes->input = planes->input.reversed();
    planes->output = planes->output.reversed();
  }
  return planes;
}

}  // namespace halops::glue
