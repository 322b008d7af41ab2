#include "operators/resize/picking.h"

#include <utility>

#include "operators/moves/gather.h"
#include "operators/resize/tiles.h"
#include "tables/vector_groups.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// Such an input would be gathered element by element, more often than a loader moves it.
bool gains_from_loader(const Filtering& job) {
  const int64_t bytes = element_bytes(job.input_dtype);
  const Axis inner = CarriedAxes(job.input, job.output).inner;
  if (inner.extent > contracts::kMostLanes) return inner.stride[kInput] == -bytes;
  const Dim& x = job.input.x();
  const bool has_gaps = dense_bytes({inner, {x.extent, {x.stride}}}, bytes) < inner.extent * x.extent * bytes;
  return has_gaps && larger_of(job.input, job.output) == kOutput;
}

Image image_of(const Pixels& pixels) {
  Image image;
  image.channels = pixels.channels;
  image.space = {Dim{}, pixels.y, pixels.x};
  image.batch = pixels.planes;
  return image;
}

}  // namespace

std::optional<Work> pick_in_tiles(const Filtering& job, const Machine& machine) {
  // Tiles need weights, which would dwarf a long signal.
  constexpr int64_t kLongestAxis = 1 << 20;
  if (!machine.cuts_tiles() || (job.input_dtype == job.output_dtype && !gains_from_loader(job))) return {};
  // A signal's batch makes the rows.
  if (job.output.y().extent == 1 && index_count(CarriedAxes(job.input, job.output).outer) > kLongestAxis)
    return {};
  Filtering weighted = job;
  weighted.rounds = weighted.clips = false;
  for (TapTable& table : weighted.taps) {
    if (table.outputs() > kLongestAxis) return {};
    table.weights.assign(table.sources.size(), 1);
  }
  const std::optional<PlaneResize> planes = as_planes_for_cpu(weighted);
  if (!planes) return {};

  const int64_t bytes = planes->input.bytes();
  const Axis channels = {planes->input.channels.extent, {bytes, 0, bytes}};
  const auto bind_columns = [&](TapTable columns, int64_t width) -> PlaneKernel::BindRows {
    const int64_t pixel_bytes = channels.extent * bytes;
    GatherAxis row = copied(channels);
    const bool is_flat =
        pixel_bytes < tables::kGroupBytes &&
        extend_row(row, {{width, pixel_bytes}, {columns.outputs(), pixel_bytes}, columns.sources}, bytes);
    return [&, shuffle = is_flat ? RowShuffle::of(row, bytes, machine) : std::nullopt,
            sources = std::move(columns.sources)](TapTable rows, const Pixels& input, const Pixels& output,
                                                  Axes outer) {
      if (shuffle)
        return shuffle->step({input.y, output.y, std::move(rows.sources)}, copied({}), std::move(outer));
      // The images hold `outer` already, as their batch.
      return gather_step(image_of(input), image_of(output), {Sources{0}, std::move(rows.sources), sources},
                         bytes, machine);
    };
  };
  return in_tiles(*planes, {job.input_dtype, job.input_dtype, bind_columns}, machine);
}

}  // namespace halops::glue
