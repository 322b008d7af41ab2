#include "schedules/cpu/resize_terms.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "contracts/resize.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var strip("strip"), row("row");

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

// Each branch of the second pass has a copy of the first, so it unrolls only the terms that it is likely to
// meet.
void specialize_terms(const Terms& terms, TermPass& across, const Expr& y_taps) {
  std::vector<std::pair<int, int>> usual_taps = {{2, 2}, {4, 4}};
  // A volume's z and y are one axis.
  if (across.result.type() == Float(32)) usual_taps.emplace_back(2, 4);
  const auto by_sharing = [&](Stage stage) {
    if (!is_const(terms.shares_windows)) stage.specialize(terms.shares_windows);
  };
  for (const auto& [along_x, along_y] : usual_taps) {
    const Expr is_usual = y_taps == along_y && terms.count == along_x / terms.shape.taps_to_sum();
    across.sums.update().specialize(is_usual).unroll(across.term);
    by_sharing(across.result.specialize(is_usual));
  }
  by_sharing(across.result);
}

}  // namespace

void resize_x_first(const Terms& terms, TermPass across, Pass down, Func output, const Spacing& rows,
                    const Tuning& tuning) {
  // The first pass's result for a tile fits the L2 cache. Tiles above each other both filter the rows that
  // they share, so a tile is many windows high.
  constexpr int kTileBytes = 256 * 1024;
  constexpr int kWindowsToTile = 12;
  const int tile_elements = kTileBytes / across.result.type().bytes();
  const Expr width = extent_of(output, x);
  const Expr tiles = (width - 1) / max(tile_elements / kWindowsToTile / max(rows.window, 2), 256) + 1;
  const Expr tile_height =
      even_tile(extent_of(output, y), rows.outputs_for(max(tile_elements / width, 16), 4096, kWindowsToTile));
  const auto in_groups_of = [&](Stage stage, int lanes) {
    stage.split(y, yo, yi, tile_height, TailStrategy::GuardWithIf)
        .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
        .split(block, xo, block, (width - 1) / tiles / lanes + 1, TailStrategy::GuardWithIf)
        .reorder(lane, block, yi, xo, yo)
        .vectorize(lane)
        .never_partition({yi});
    run_as_tasks(stage, {xo, yo, n});
    return stage;
  };
  // So that a row's taps stay in registers.
  const auto with_unrolled_taps = [&](Stage stage) {
    for (const int taps : kUnrolledTaps) stage.specialize(down.tap_count == taps);
  };

  const bool is_float = output.type().is_float();
  const int lanes = tuning.vector_bytes / down.sum.type().bytes();
  const int least = std::max(2 * lanes, is_float ? 0 : tuning.vector_bytes);
  const int grown = least * (is_float ? tuning.resize.growth : 1);
  // A loop over taps shares the work of finding each among many vectors.
  const int most = 8 * lanes;
  const Expr takes_most =
      width >= most && down.tap_count != kUnrolledTaps[0] && down.tap_count != kUnrolledTaps[1];
  in_groups_of(output.specialize(takes_most), most);
  if (grown > least) with_unrolled_taps(in_groups_of(output.specialize(width >= grown), grown));
  with_unrolled_taps(in_groups_of(output, least));
  sum_in_registers(down, LoopLevel(output, block), x, select(takes_most, most, width >= grown, grown, least));

  sum_terms(terms, across, LoopLevel(output, task));
  specialize_terms(terms, across, down.tap_count);
}

}  // namespace halops::schedules::cpu
