#include "schedules/cpu/resize_tuned.h"

#include <algorithm>
#include <utility>

#include "schedules/cpu/loops.h"
#include "schedules/cpu/unswitch.h"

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

}  // namespace

void resize_y_first(const Pipeline& pipeline, Pass down, FilteredRows across, Func output) {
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
  across.rows.compute_at(pipeline, LoopLevel(output, tile));
  across.columns.compute_at(pipeline, LoopLevel(output, tile));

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
  unswitch(pipeline, blocks, block);
}

void resize_halves(Func spans, Func pairs, Halving halving, Func output, int block_width,
                   const Tuning& tuning) {
  constexpr int kTaskRows = 16;
  const int bytes = tuning.vector_bytes;
  output.split(x, block, lane, block_width, TailStrategy::RoundUp)
      .vectorize(lane, bytes)
      .unroll(lane)
      .split(y, yo, yi, kTaskRows, TailStrategy::GuardWithIf)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  for (Func stage : {spans, pairs})
    stage.compute_at(output, block)
        .bound(x, 0, 2 * block_width)
        .bound_extent(z, 1)
        .vectorize(x, bytes)
        .unroll(x)
        .unroll(k);
  halving.sum.compute_at(output, block)
      .bound(x, 0, block_width)
      .bound_extent(z, 1)
      .vectorize(x, bytes / 2)
      .unroll(x);
  // Neighbours add up in one instruction.
  halving.sum.update()
      .split(x, x, lane, bytes / 2)
      .reorder(halving.across, lane, halving.down, x)
      .atomic()
      .vectorize(halving.across)
      .vectorize(lane)
      .unroll(halving.down)
      .unroll(x);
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
    stage.split(c, co, ci, vectors * lanes, TailStrategy::ShiftInwards).vectorize(ci).never_partition_all();
  };
  const Expr has_many = extent_of(output, c) >= kVectorsToBlock * lanes;
  for (auto [pass, result] : {std::pair{down, between}, std::pair{across, output}}) {
    Stage many = result.specialize(has_many);
    in_groups_of(many, kVectorsToBlock);
    for (const int taps : kUnrolledTaps) many.specialize(pass.tap_count == taps);
    in_groups_of(result, 1);
    sum_in_registers(pass, LoopLevel(result, co), c, select(has_many, kVectorsToBlock * lanes, lanes));
  }
}

void resize_pixels(WindowedResize stages, const OutputImageParam& input) {
  constexpr int kTaskRows = 8;
  Func output = stages.output;
  output.split(y, yo, yi, kTaskRows, TailStrategy::GuardWithIf).never_partition_all();
  run_as_tasks(output, {yo, n});
  const Expr loads_four = input.dim(0).extent() == 4;
  output.specialize(loads_four && extent_of(output, c) == 4).vectorize(c);
  output.specialize(loads_four && extent_of(output, c) == 3)
      .vectorize(c)
      .specialize(input.dim(1).stride() == 3);
  output.specialize(input.dim(0).extent() == 3 && extent_of(output, c) == 3).vectorize(c);
  output.specialize_fail("expected 3 or 4 channels");
  const Expr channels = select(loads_four, 4, 3);
  for (Pass* pass : {&stages.first, &stages.second}) {
    pass->sum.compute_at(output, x).bound_extent(c, channels).vectorize(c);
    pass->sum.update().reorder(c, pass->tap).vectorize(c).unroll(pass->tap);
  }
  const Var row = stages.first.sum.args().back();
  stages.first.sum.unroll(row).update().unroll(row);
}

}  // namespace halops::schedules::cpu
