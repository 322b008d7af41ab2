#include "schedules/cpu/resize_terms.h"

#include <algorithm>

#include "contracts/resize.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/unswitch.h"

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
  has_halves ? update.reorder(pass.tap, lane, c, pass.shuffle, y, pass.term, vector)
             : update.reorder(pass.tap, lane, c, pass.shuffle, vector, y, pass.term);
  // Neighbouring products add up in one instruction.
  if (shape.taps_to_sum() > 1) update.atomic().vectorize(pass.tap);
  update.vectorize(lane).unroll(c).unroll(pass.shuffle).unroll(y).unroll(vector).never_partition_all();

  auto [windows, picks, picked] = pass.look_up;
  windows.compute_at(pass.sums, has_halves ? y : vector)
      .bound_extent(k, 1)
      .split(x, x, lane, shape.window_elements())
      .vectorize(lane)
      .unroll(x);
  for (Func stage : {picks, picked})
    stage.compute_at(pass.sums, pass.shuffle).bound_extent(k, 1).vectorize(x);
}

void by_sharing(Stage stage, const Terms& terms) {
  if (!is_const(terms.shares_windows)) stage.specialize(terms.shares_windows);
}

// Each branch of the second pass has a copy of the first, so only those for wide rows unroll the terms.
void specialize_terms(const Terms& terms, TermPass& across, const Expr& is_wide, const Tuning& tuning) {
  if (!tuning.resize.shuffles_by_table) return;
  for (const int taps : kUnrolledTaps) {
    const int count = taps / (terms.shape.taps_to_sum() * terms.shape.shuffles);
    if (count == 0) continue;
    const Expr is_usual = is_wide && terms.count == count;
    across.sums.update().specialize(is_usual).unroll(across.term);
    by_sharing(across.result.specialize(is_usual), terms);
  }
  by_sharing(across.result, terms);
}

}  // namespace

void resize_x_first(const Pipeline& pipeline, const Terms& terms, TermPass across, Pass down, Func output,
                    const Spacing& rows, int least, const Tuning& tuning) {
  // The first pass's result for a tile fits the L2 cache. Tiles above each other both filter the rows that
  // they share, so a tile has many times as many.
  constexpr int kTileBytes = 256 * 1024;
  constexpr int kRowsToShared = 24;
  const int tile_elements = kTileBytes / across.result.type().bytes();
  const Expr width = extent_of(output, x);
  const Expr least_rows = kRowsToShared * clamp(rows.window - 1, 1, 1 << 24);
  const Expr tiles = (width - 1) / max(tile_elements / least_rows, 256) + 1;
  const Expr tile_height =
      even_tile(extent_of(output, y), rows.outputs_for(max(tile_elements / width, least_rows), 4096));
  const auto in_groups_of = [&](Stage stage, int lanes) {
    stage.split(y, yo, yi, tile_height, TailStrategy::GuardWithIf)
        .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
        .split(block, xo, block, (width - 1) / tiles / lanes + 1, TailStrategy::GuardWithIf)
        .reorder(lane, block, yi, xo, yo)
        .vectorize(lane)
        .never_partition({yi});
    run_as_tasks(stage, {xo, yo, n});
  };

  const int lanes = tuning.vector_bytes / down.sum.type().bytes();
  // These vectors share the work of finding each tap.
  const int most = contracts::kVectorsToBlock * lanes;
  const Expr is_wide = width >= most;
  in_groups_of(output.specialize(is_wide), most);
  in_groups_of(output, least);
  sum_in_registers(down, LoopLevel(output, block), x, select(is_wide, most, least));
  unswitch(pipeline, output, block);

  sum_terms(terms, across, LoopLevel(output, task));
  specialize_terms(terms, across, is_wide, tuning);
}

void resize_signals(const Terms& terms, TermPass across, Func output) {
  constexpr int kTaskStrips = 4;
  const int width = terms.shape.sums();
  output.split(y, strip, row, contracts::kRowsToStep, TailStrategy::ShiftInwards)
      .split(strip, yo, strip, kTaskStrips, TailStrategy::GuardWithIf)
      .split(x, block, lane, width, TailStrategy::GuardWithIf)
      .reorder(lane, row, block, strip)
      .vectorize(lane)
      .unroll(row)
      .never_partition({strip});
  run_as_tasks(output, {yo, n});
  sum_terms(terms, across, LoopLevel(output, block));
  across.result.bound_extent(x, width).bound_extent(y, contracts::kRowsToStep);
  const Expr is_linear = terms.count == 2 / terms.shape.shuffles;
  across.sums.update().specialize(is_linear).unroll(across.term);
  by_sharing(output.specialize(is_linear), terms);
  by_sharing(output, terms);
}

}  // namespace halops::schedules::cpu
