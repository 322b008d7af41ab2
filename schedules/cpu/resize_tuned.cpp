#include "schedules/cpu/resize_tuned.h"

#include <algorithm>
#include <utility>

#include "algorithms/rgba.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var tile("tile"), panel("panel");

// The columns of a strip, a cache line each, that fit in half of the smallest L2 cache.
constexpr int kPanelColumns = 4096;

Expr vectors_to_tile(const FilteredRows& across, int lanes) {
  constexpr int kHalfOfL1 = 16 * 1024;
  const int columns = kHalfOfL1 / (across.shape.rows * across.shape.sum_bytes);
  return max(across.spacing.outputs_for(columns, max(columns, across.spacing.window)) / lanes, 1);
}

// With a pixel's bytes unrolled, Halide sees that they make up a word again.
void premultiply_by_words(Func bytes, const Var& axis, int pixels) {
  bytes.split(axis, axis, c, kRgbaBytes, TailStrategy::RoundUp)
      .unroll(c)
      .vectorize(axis, pixels)
      .never_partition_all();
}

void filtered_in_registers(Func filtered, const Func& output, const Expr& width) {
  filtered.compute_at(output, block).bound_extent(x, width).vectorize(x);
}

Expr panels_to_row(const FilteredRows& across) {
  return (across.blocks.row_width - 1) / max(kPanelColumns, 4 * across.spacing.window) + 1;
}

void y_first_passes(Pass down, FilteredRows across, const LoopLevel& each_task, const LoopLevel& each_tile) {
  across.rows.compute_at(each_tile);
  across.columns.compute_at(each_tile);
  // A row at a time and a whole panel wide, since the input streams from memory only in long runs.
  Func blocks = across.blocks.func;
  blocks.compute_at(each_task)
      .bound(lane, 0, across.blocks.width)
      .bound_extent(y, across.shape.rows)
      .bound_storage(y, across.shape.rows + 1)  // Or the blocks of a row would all share a set of the cache.
      .reorder(lane, block, y)
      .vectorize(lane)
      .never_partition_all();
  sum_in_registers(down, LoopLevel(blocks, block), x, across.blocks.width);
}

void x_first_pass(FilteredRows across, const LoopLevel& each_task) {
  across.rows.compute_at(each_task);
  across.rows.func
      .split(block, tile, block, vectors_to_tile(across, across.shape.lanes), TailStrategy::GuardWithIf)
      .never_partition_all();
  across.columns.compute_at(LoopLevel(across.rows.func, tile));
}

}  // namespace

Tile y_first_tile(const FilteredRows& across, const Expr& width) {
  return {(width - 1) / panels_to_row(across) + 1, across.shape.rows};
}

// Neighbouring tiles filter the strip between them twice, so a tile is many strips high, and fills the L2
// cache.
Tile x_first_tile(const FilteredRows& across, const Spacing& rows, const Expr& width, const Expr& height) {
  constexpr int kTileWidth = 1024;
  const Expr input_rows = 8 * across.shape.rows * std::max(2 / across.rows.func.type().bytes(), 1) *
                          clamp(kTileWidth / 2 / width, 1, 8);
  return {max(kTileWidth, across.spacing.window), even_tile(height, rows.outputs_for(input_rows, 4096))};
}

void resize_y_first(Func image, Pass down, FilteredRows across, Ending ending) {
  Func output = ending.output;
  const int lanes = std::max(across.shape.lanes, 16 / output.type().bytes());
  const Expr panel_vectors = (y_first_tile(across, extent_of(output, x)).width - 1) / lanes + 1;
  output.split(y, strip, yi, across.shape.rows, TailStrategy::GuardWithIf)
      .split(x, block, lane, lanes, TailStrategy::GuardWithIf)
      .split(block, panel, block, panel_vectors, TailStrategy::GuardWithIf)
      .split(block, tile, block, vectors_to_tile(across, lanes * ending.packed()), TailStrategy::GuardWithIf)
      .reorder(lane, block, yi, tile, panel, strip)
      .vectorize(lane)
      .never_partition({yi, tile});
  run_as_tasks(output, {panel, strip, n});
  y_first_passes(down, across, LoopLevel(output, task), LoopLevel(output, tile));
  if (!ending.is_rgba()) return;
  premultiply_by_words(image.compute_at(output, task).align_bounds(x, kRgbaBytes), x, across.shape.lanes);
  filtered_in_registers(ending.filtered, output, lanes * kRgbaBytes);
}

void resize_x_first(FilteredRows across, Pass down, Ending ending, const Spacing& rows, const Expr& is_narrow,
                    const Tuning& tuning) {
  Func output = ending.output;
  const int lanes = across.shape.lanes;
  const bool is_float = output.type().is_float();
  const Group group(std::max(2 * lanes, is_float ? 0 : tuning.vector_bytes) / ending.packed(),
                    is_float ? tuning.resize.growth : 1, extent_of(output, x));
  const Expr& outputs = group.width();
  const Expr sums = Internal::simplify(outputs * ending.packed());
  const Tile most = x_first_tile(across, rows, extent_of(output, x), extent_of(output, y));
  output.split(y, yo, yi, most.height, TailStrategy::GuardWithIf)
      .split(x, xo, xi, even_tile(extent_of(output, x), most.width / ending.packed(), outputs),
             TailStrategy::ShiftInwards)
      .split(xi, block, lane, outputs, TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, xo, yo)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {xo, yo, n});
  sum_in_registers(down, LoopLevel(output, block), x, sums);
  // So that a row's taps stay in registers.
  for (Stage branch : group.specialize(output)) {
    for (const int taps : kUnrolledTaps) branch.specialize(down.tap_count == taps);
  }

  x_first_pass(across, LoopLevel(output, task));
  if (!ending.is_rgba()) {
    across.columns.func.specialize(is_narrow);
    return;
  }
  Func blocks = across.blocks.func;
  blocks.compute_at(across.rows.func, strip).bound(lane, 0, across.blocks.width).reorder(block, y);
  premultiply_by_words(blocks, lane, lanes);
  filtered_in_registers(ending.filtered, output, sums);
}

void resize_y_first_within(Pass down, FilteredRows across, Func resized, const LoopLevel& each_task) {
  const int lanes = std::max(across.shape.lanes, 16);
  resized.compute_at(each_task)
      .align_bounds(x, lanes)
      .split(x, block, lane, lanes, TailStrategy::RoundUp)
      .split(block, tile, block, vectors_to_tile(across, lanes), TailStrategy::GuardWithIf)
      .reorder(lane, block, y, tile)
      .vectorize(lane)
      .never_partition_all();
  y_first_passes(std::move(down), std::move(across), each_task, LoopLevel(resized, tile));
}

void resize_x_first_within(FilteredRows across, Pass down, Func resized, const LoopLevel& each_task,
                           const LoopLevel& each_row, const Tuning& tuning) {
  resized.compute_at(each_row)
      .split(x, block, lane, tuning.vector_bytes, TailStrategy::RoundUp)
      .vectorize(lane)
      .never_partition_all();
  sum_in_registers(down, LoopLevel(resized, block), x, tuning.vector_bytes);
  for (const int taps : kUnrolledTaps) resized.specialize(down.tap_count == taps);
  x_first_pass(std::move(across), each_task);
}

void resize_channels(Pass down, Func between, Pass across, Func output, const Spacing& columns,
                     const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  // A tile of the first pass stays in the L1 cache.
  const Expr tile_width = columns.outputs_for(max(4096 / extent_of(output, c), 4), 1024);
  output.split(x, xo, xi, tile_width, TailStrategy::GuardWithIf)
      .split(y, yo, yi, 4, TailStrategy::GuardWithIf);
  run_as_tasks(output, {yo, n});
  between.compute_at(output, xo).align_storage(c, lanes);
  const auto in_groups_of = [&](Stage stage, int vectors) {
    stage.split(c, co, ci, vectors * lanes, TailStrategy::ShiftInwards)
        .split(ci, block, lane, lanes)
        .vectorize(lane)
        .unroll(block)
        .never_partition_all();
  };
  for (auto [pass, result] : {std::pair{down, between}, std::pair{across, output}}) {
    Stage many = result.specialize(extent_of(output, c) >= kVectorsToBlock * lanes);
    in_groups_of(many, kVectorsToBlock);
    for (const int taps : kUnrolledTaps) many.specialize(pass.tap_count == taps);
    in_groups_of(result, 1);
    sum_in_registers(pass, LoopLevel(result, block), c, lanes);
  }
}

}  // namespace halops::schedules::cpu
