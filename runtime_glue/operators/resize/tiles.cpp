#include "operators/resize/tiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/staging/alpha.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// Some outputs of one axis, and their taps, which count from the first input that is loaded for them.
struct Piece {
  IndexRange outputs, inputs;
  TapTable taps;
  contracts::List picked = {};
};

Piece piece_of(const TapTable& table, IndexRange outputs) {
  const auto [first, last] = std::minmax_element(table.sources.begin() + outputs.begin * table.taps,
                                                 table.sources.begin() + outputs.end * table.taps);
  return {outputs, {*first, *last + 1}, table.slice(outputs.begin, outputs.size(), -*first)};
}

// Repeats the last output.
TapTable padded(TapTable table, int64_t outputs) {
  for (int64_t entry = table.outputs() * table.taps; entry < outputs * table.taps; ++entry) {
    table.sources.push_back(table.sources[entry - table.taps]);
    table.weights.push_back(table.weights[entry - table.taps]);
  }
  return table;
}

class TiledResize {
 public:
  TiledResize(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine)
      : job_(job),
        kernel_(kernel),
        machine_(machine),
        loads_(job.load || job.passes->alpha || job.has_sparse_rows ||
               !takes(job.input, kernel.input, kernel.least_input_width)) {}

  bool is_direct() const {
    return !loads_ && !job_.needs_tiles() && takes(job_.output, kernel_.output, kernel_.least_output_width);
  }

  std::optional<Work> direct() const {
    const auto bind_rows = kernel_.bind_columns(*job_.columns, job_.input.x.extent);
    return only(linked(bind_rows(*job_.rows, job_.input, job_.output, job_.outer), job_.input, job_.output));
  }

  std::optional<Work> in_tiles() const {
    const Size size = machine_.cuts_tiles() ? tile_size() : Size{kMaxExtent, kMaxExtent, kMaxExtent};
    const std::vector<Piece> strips = cut_rows(size.rows);
    Work work;
    for (const PlaneGroup& group : plane_groups(job_.outer, job_.load || job_.finish ? 1 : size.planes)) {
      Tiler tiler(machine_, group.outer);
      for (const IndexRange columns : even_ranges(job_.output.x.extent, size.columns))
        add_panel(tiler, group, piece_of(*job_.columns, columns), strips);
      if (!std::move(tiler).append_to(work)) return {};
    }
    return work;
  }

 private:
  // Of the output.
  struct Size {
    int64_t columns, rows, planes;
  };

  bool takes(const Pixels& pixels, halops_dtype dtype, int64_t least_width) const {
    return pixels.dtype == dtype && pixels.x.extent >= least_width &&
           (kernel_.takes_gaps_between_pixels ? pixels.has_dense_pixels() : pixels.has_flat_rows());
  }

  Size tile_size() const {
    // Neighbouring tiles both work on the inputs between them, so a tile is several windows wide and high.
    constexpr int64_t kWindowsToTile = 4;
    // Where those are filtered twice, and not just loaded twice.
    constexpr int64_t kWindowsToFilteredTile = 12;
    // Memory streams well only in long runs.
    constexpr double kLeastRunBytes = 2048;
    const auto ratio = [](int64_t a, int64_t b) { return static_cast<double>(a) / static_cast<double>(b); };
    const int64_t taps = job_.rows->taps;
    const int64_t strip = kernel_.strip_rows;
    const int64_t height = job_.output.y.extent;
    const double row_step = job_.is_volume
                                ? static_cast<double>(taps)
                                : std::min(ratio(job_.input.y.extent, height), static_cast<double>(taps));
    const double column_step = ratio(job_.input.x.extent, job_.output.x.extent);
    const int64_t channels = job_.input.channels.extent;
    const auto input_bytes = static_cast<double>(loads_ ? channels * contracts::bytes_of(kernel_.input) : 0);
    const auto output_bytes = static_cast<double>(channels * contracts::bytes_of(kernel_.output));
    const double pixel_bytes = input_bytes * row_step * column_step + output_bytes;

    const auto width = static_cast<double>(std::max(job_.output.x.extent, kernel_.least_output_width));
    const double wanted_rows = kTileBytes / (pixel_bytes * width);
    const int64_t windows = kernel_.has_input_strips ? kWindowsToFilteredTile : kWindowsToTile;
    const double least_inputs = std::max(wanted_rows * row_step, static_cast<double>(windows * taps));
    // Whole strips, since the kernel pays for the rest of a last one.
    const auto in_strips = [&](double rows) {
      return divided_up(static_cast<int64_t>(std::min<double>(std::ceil(rows), kMaxExtent)), strip) * strip;
    };
    const int64_t rows =
        kernel_.has_input_strips
            ? static_cast<int64_t>(static_cast<double>(in_strips(least_inputs) - taps) / row_step)
            : in_strips(least_inputs / row_step);
    const auto tile_rows = static_cast<double>(std::clamp<int64_t>(rows, 1, height));

    // Rounding up to strips must not by itself cut the rows in two.
    const double columns = std::max({2 * kTileBytes / (pixel_bytes * tile_rows),
                                     kLeastRunBytes / std::max(input_bytes * column_step, output_bytes),
                                     static_cast<double>(kWindowsToTile * job_.columns->taps) / column_step});
    return {static_cast<int64_t>(std::min(std::ceil(columns), width)), static_cast<int64_t>(tile_rows),
            static_cast<int64_t>(wanted_rows / static_cast<double>(height))};
  }

  std::vector<Piece> cut_rows(int64_t most) const {
    const int64_t height = job_.output.y.extent;
    const int64_t plane_rows = job_.rows_to_plane > 0 ? job_.rows_to_plane : height;
    std::vector<Piece> strips;
    for (int64_t row = 0; row < height; row = strips.back().outputs.end) {
      const int64_t end = std::min(row + most, (row / plane_rows + 1) * plane_rows);
      Piece& strip = strips.emplace_back(piece_of(*job_.rows, {row, end}));
      const bool skips_rows =
          job_.is_volume || strip.inputs.size() > static_cast<int64_t>(strip.taps.sources.size());
      // A transposing loader takes no list.
      if (loads_ && (job_.has_sparse_rows || (skips_rows && !job_.input.is_transposed())))
        strip.picked = {contracts::table_of(strip.taps.drop_unread_inputs())};
    }
    return strips;
  }

  Pixels destination_rows(const Pixels& output, IndexRange rows) const {
    if (job_.rows_to_plane == 0) return output.rows(rows);
    const int64_t plane = rows.begin / job_.rows_to_plane;
    Pixels part =
        output.rows({rows.begin - plane * job_.rows_to_plane, rows.end - plane * job_.rows_to_plane});
    part.at.offset += plane * job_.output_planes.stride;
    return part;
  }

  void add_panel(Tiler& tiler, const PlaneGroup& group, Piece panel, const std::vector<Piece>& strips) const {
    const auto bind_rows = kernel_.bind_columns(padded(std::move(panel.taps), kernel_.least_output_width),
                                                std::max(panel.inputs.size(), kernel_.least_input_width));
    for (const Piece& strip : strips) {
      tiler.start_tile();
      const Pixels input = load(tiler, group, {panel.inputs, strip.inputs, strip.picked});
      const Pixels destination =
          destination_rows(group.of(job_.output, kOutput), strip.outputs).columns(panel.outputs);
      const Pixels result = result_for(tiler, destination);
      tiler.add_main(linked(bind_rows(strip.taps, input, result, batch_of(input, result)), input, result));
      if (job_.finish) {
        job_.finish(tiler, tiler.load(result.columns({0, destination.x.extent}), {}, job_.input.dtype),
                    destination);
      } else if (job_.passes->alpha) {
        unpremultiply(tiler, result, job_.input.dtype, destination);
      } else {
        tiler.finish(result, destination);
      }
    }
  }

  Pixels load(Tiler& tiler, const PlaneGroup& group, const InputWindow& window) const {
    if (job_.load) return tiler.load(job_.load(tiler, window, kernel_.least_input_width), {}, kernel_.input);
    const Pixels source = group.of(job_.input, kInput).columns(window.columns).rows(window.rows);
    if (!job_.passes->alpha)
      return tiler.load(source, window.picked, kernel_.input, kernel_.least_input_width);
    return premultiplied(tiler, tiler.load(source, window.picked, kernel_.input), job_.input.dtype,
                         kernel_.least_input_width);
  }

  Pixels result_for(Tiler& tiler, Pixels destination) const {
    if (!job_.finish && !job_.passes->alpha)
      return tiler.result_for(destination, kernel_.output, kernel_.least_output_width);
    destination.channels = job_.input.channels;
    return tiler.allocate(destination, kernel_.output, kernel_.least_output_width);
  }

  const PlaneResize& job_;
  const PlaneKernel& kernel_;
  const Machine& machine_;
  bool loads_;
};

}  // namespace

std::optional<Work> run_on_planes(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine) {
  const TiledResize resize(job, kernel, machine);
  return resize.is_direct() ? resize.direct() : resize.in_tiles();
}

bool runs_directly(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine) {
  return TiledResize(job, kernel, machine).is_direct();
}

std::optional<Work> in_tiles(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine) {
  return TiledResize(job, kernel, machine).in_tiles();
}

}  // namespace halops::glue
