#include "schedules/cpu/resize_tuned.h"

#include <algorithm>
#include <utility>

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

using contracts::kVectorsToBlock;

const Var tile("tile"), panel("panel");

// The columns of a strip, a cache line each, that fit in half of the smallest L2 cache.
constexpr int kPanelColumns = 4096;

Expr vectors_to_tile(const FilteredRows& across, int lanes) {
  constexpr int kHalfOfL1 = 16 * 1024;
  const int columns = kHalfOfL1 / (across.shape.rows * across.shape.sum_bytes);
  return max(across.spacing.outputs_for(columns, max(columns, across.spacing.window)) / lanes, 1);
}

// Makes the rows of an iteration of `loop`, a step of a few at a time, with all their sums in registers.
void sum_terms(const Terms& terms, TermPass& pass, const LoopLevel& loop) {
  const tables::TermShape& shape = terms.shape;
  const Var vector("vector");
  pass.result.compute_at(loop)
      .align_bounds(x, shape.sums())
      .tile(x, y, block, strip, lane, row, shape.sums(), contracts::kRowsToStep, TailStrategy::RoundUp)
      .vectorize(lane)
      .unroll(row)
      .never_partition_all();
  if (pass.narrowing) {
    for (Func stage : {pass.narrowing->wide, pass.narrowing->narrow})
      stage.compute_at(pass.result, row).bound(x, 0, shape.sums()).bound_extent(z, 1).vectorize(x);
  }

  const int lanes = shape.sums() / tables::kVectorsToStep;
  pass.sums.compute_at(pass.result, block)
      .bound(x, 0, shape.sums())
      .bound_extent(z, 1)
      .bound_extent(y, contracts::kRowsToStep)
      .vectorize(x, lanes)
      .unroll(x)
      .unroll(c)
      .unroll(y);
  // With two halves, the registers hold the sums of only one vector's rows.
  const bool has_halves = terms.weights.size() > 1;
  Stage update = pass.sums.update().split(x, vector, lane, lanes);
  has_halves ? update.reorder(pass.tap, lane, c, y, pass.term, vector)
             : update.reorder(pass.tap, lane, c, vector, y, pass.term);
  // Neighbouring products add up in one instruction.
  if (shape.taps_to_sum() > 1) update.atomic().vectorize(pass.tap);
  update.vectorize(lane).unroll(c).unroll(y).unroll(vector).never_partition_all();

  auto [windows, picks, picked] = pass.look_up;
  for (Func stage : {windows, picks, picked})
    stage.compute_at(pass.sums, has_halves ? y : vector).bound_extent(k, 1);
  windows.split(x, x, lane, shape.window_elements()).vectorize(lane).unroll(x);
  for (Func stage : {picks, picked}) stage.vectorize(x);
}

}  // namespace

void resize_y_first(Pass down, FilteredRows across, Func output) {
  const int lanes = std::max(across.shape.lanes, 16 / output.type().bytes());
  const Expr panels = (across.blocks.row_width - 1) / max(kPanelColumns, 4 * across.spacing.window) + 1;
  const Expr panel_vectors = (extent_of(output, x) - 1) / panels / lanes + 1;
  output.split(y, strip, yi, across.shape.rows, TailStrategy::GuardWithIf)
      .split(x, block, lane, lanes, TailStrategy::GuardWithIf)
      .split(block, panel, block, panel_vectors, TailStrategy::GuardWithIf)
      .split(block, tile, block, vectors_to_tile(across, lanes), TailStrategy::GuardWithIf)
      .reorder(lane, block, yi, tile, panel, strip)
      .vectorize(lane)
      .never_partition({yi, tile});
  run_as_tasks(output, {panel, strip, n});
  across.rows.compute_at(LoopLevel(output, tile));
  across.columns.compute_at(LoopLevel(output, tile));

  // A row at a time and a whole panel wide, since the input streams from memory only in long runs.
  Func blocks = across.blocks.func;
  blocks.compute_at(output, task)
      .bound(lane, 0, across.blocks.width)
      .bound_extent(y, across.shape.rows)
      .bound_storage(y, across.shape.rows + 1)  // Or the blocks of a row would all share a set of the cache.
      .reorder(lane, block, y)
      .vectorize(lane)
      .never_partition_all();
  sum_in_registers(down, LoopLevel(blocks, block), x, across.blocks.width);
}

void resize_x_first(const Terms& terms, TermPass across, Pass down, Func output, const Spacing& rows,
                    const Tuning& tuning) {
  const bool is_float = output.type().is_float();
  const Expr width = extent_of(output, x);
  const Group group(
      std::max(2 * tuning.vector_bytes / down.sum.type().bytes(), is_float ? 0 : tuning.vector_bytes),
      is_float ? tuning.resize.growth : 1, width);
  // The first pass's result for a tile fits the L2 cache. Tiles above each other both filter the rows that
  // they share, so a tile is many windows high.
  constexpr int kTileBytes = 192 * 1024;
  constexpr int kWindowsToTile = 12;
  const int tile_elements = kTileBytes / across.result.type().bytes();
  const Expr tile_width = max(tile_elements / kWindowsToTile / max(rows.window, 2), 256);
  const Expr tile_height = rows.outputs_for(max(tile_elements / width, 16), 4096, kWindowsToTile);
  output.split(y, yo, yi, even_tile(extent_of(output, y), tile_height), TailStrategy::GuardWithIf)
      .split(x, block, lane, group.width(), TailStrategy::ShiftInwards)
      .split(block, xo, block, (width - 1) / ((width - 1) / tile_width + 1) / group.width() + 1,
             TailStrategy::GuardWithIf)
      .reorder(lane, block, yi, xo, yo)
      .vectorize(lane)
      .never_partition({yi});
  run_as_tasks(output, {xo, yo, n});
  sum_in_registers(down, LoopLevel(output, block), x, group.width());
  sum_terms(terms, across, LoopLevel(output, task));

  // So that a row's taps stay in registers.
  for (Stage branch : group.specialize(output)) {
    for (const int taps : kUnrolledTaps) branch.specialize(down.tap_count == taps);
  }
  // Both axes mostly have the same filter, so only those branches get unrolled terms.
  const auto by_sharing = [&](Stage stage) {
    if (!is_const(terms.shares_windows)) stage.specialize(terms.shares_windows);
  };
  for (const int taps : kUnrolledTaps) {
    const Expr is_usual = down.tap_count == taps && terms.count == taps / terms.shape.taps_to_sum();
    across.sums.update().specialize(is_usual).unroll(across.term);
    by_sharing(across.result.specialize(is_usual));
  }
  by_sharing(across.result);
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
