#include "schedules/cpu/morphology.h"

#include <algorithm>
#include <array>

#include "schedules/cpu/loops.h"
#include "schedules/cpu/unswitch.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

// With weights, this many rows run side by side too, which fills half of the registers.
constexpr int kRowsAtOnce = 2;

// The commonest windows, where a loop over taps would cost as much as the taps.
constexpr std::array<int, 2> kUnrolledTaps = {3, 5};

// Keeps a mask's maxima in registers: those of one iteration of `loop`, which spans `width` of `axis`.
void maximum_in_registers(RunningMaximum& maximum, const LoopLevel& loop, const Expr& width,
                          const Var& axis = x) {
  maximum.best.compute_at(loop).bound_extent(axis, width).vectorize(axis).never_partition_all();
  for (size_t i = 0; i < maximum.updates.size(); ++i) {
    maximum.best.update(static_cast<int>(i))
        .reorder(axis, maximum.updates[i].tap)
        .vectorize(axis)
        .never_partition_all();
  }
}

void vectorize_levels(StagedRows& first, FlatDilation& stages, int lanes, int growth) {
  const int group = growth * kSideBySide * lanes;
  for (FlatDilation::Link& link : stages.links) {
    link.level.align_storage(x, lanes)
        .split(x, block, lane, group, TailStrategy::RoundUp)
        .vectorize(lane)
        .never_partition_all();
    maximum_in_registers(link.maximum, LoopLevel(link.level, block), group);
  }
  first.rows.align_bounds(x, lanes);
  for (size_t i = 0; i < first.vectors.size(); ++i) {
    first.rows.update(static_cast<int>(i))
        .allow_race_conditions()
        .vectorize(first.vectors[i])
        .never_partition_all();
  }
}

}  // namespace

void dilate_rows(WeightedStages stages, const Expr& reach_x, const Tuning& tuning) {
  Func output = stages.output;
  Func best = stages.maximum.best;
  const int lanes = tuning.vector_bytes / best.type().bytes();
  const int group = kVectorsToRowGroup * lanes;
  // Of a constant length, so that a tap's rows share an address register. No power of two, or they would
  // share a set of the cache too.
  constexpr int kStagedRow = 1024 + 96;
  constexpr int kTaskRows = 64;
  const Var tile("tile");
  const Var rows("rows");
  const Expr groups = (extent_of(output, x) - 1) / group + 1;
  const Expr tile_groups = even_tile(groups, max((kStagedRow - reach_x - lanes) / group, 1));
  output.split(x, block, lane, group, TailStrategy::GuardWithIf)
      .split(block, tile, block, tile_groups, TailStrategy::GuardWithIf)
      .split(y, rows, yi, tuning.morphology.weighted_rows, TailStrategy::GuardWithIf)
      .split(rows, yo, rows, kTaskRows / tuning.morphology.weighted_rows, TailStrategy::GuardWithIf)
      .reorder(lane, yi, block, rows, tile, c, yo)
      .vectorize(lane)
      .unroll(yi)
      .never_partition({rows, tile, yo});
  run_as_tasks(output, {yo, n});
  best.compute_at(output, block)
      .reorder_storage(x, y, c)
      .align_bounds(x, group)
      .bound_extent(x, group)
      .bound_extent(y, tuning.morphology.weighted_rows);
  best.vectorize(x).unroll(y);
  best.update().reorder(x, y, stages.maximum.updates[0].tap).vectorize(x).unroll(y);
  stages.weights.compute_at(output, task).align_storage(c, lanes);
  stages.padded.store_at(output, tile)
      .compute_at(output, rows)
      .reorder_storage(x, y, c)
      .bound_storage(x, kStagedRow)
      .vectorize(x, lanes, TailStrategy::RoundUp)
      .never_partition({y, c, n});
}

void dilate_planes(WeightedStages stages, const Expr& input_x_stride, const Expr& stride_x,
                   const Tuning& tuning) {
  Func output = stages.output;
  Func best = stages.maximum.best;
  const int lanes = tuning.vector_bytes / best.type().bytes();
  // A wider group would waste too much on small planes.
  const int group = std::min(kSideBySide * lanes, 32);
  const int rows = kRowsAtOnce * kSideBySide * lanes / group;
  const OutputImageParam buffer = output.output_buffer();
  const Expr channels = extent_of(output, c);
  output.split(x, xo, xi, even_tile(extent_of(output, x), 256, lanes), TailStrategy::ShiftInwards)
      .split(y, yo, yi, 32, TailStrategy::GuardWithIf)
      .reorder(c, xi, yi, xo, yo)
      .vectorize(xi, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
  run_as_tasks(output, {yo, n});

  Func planes = best.in();
  planes.compute_at(output, xo)
      .reorder_storage(x, y, c)
      .tile(x, y, block, yo, lane, yi, group, rows, TailStrategy::RoundUp)
      .reorder(lane, yi, block, yo, c)
      .vectorize(lane)
      .unroll(yi)
      .never_partition_all();
  best.compute_at(planes, block).reorder_storage(x, y, c).bound_extent(x, group).bound_extent(y, rows);
  best.vectorize(x).unroll(y);
  best.update().reorder(x, y, stages.maximum.updates[0].tap).vectorize(x).unroll(y);
  stages.weights.compute_at(output, task);

  Func padded = stages.padded;
  padded.compute_at(planes, c)
      .reorder_storage(x, y, c)
      .align_storage(x, lanes)
      .reorder(x, y, c)
      .vectorize(x, lanes, TailStrategy::RoundUp)
      .never_partition({y, c, n});
  for (const int stride : {1, 2}) padded.specialize(input_x_stride == 1 && stride_x == stride);
  output.specialize(channels == 1 && buffer.dim(1).stride() == 1);
  output.specialize(channels == 3 && buffer.dim(0).stride() == 1 && buffer.dim(1).stride() == 3).unroll(c);
}

void dilate_channels(WeightedStages stages, const Expr& input_c_stride, const Expr& stride_x,
                     const Tuning& tuning) {
  Func output = stages.output;
  Func best = stages.maximum.best;
  const int lanes = tuning.vector_bytes / best.type().bytes();
  // A tile's input, for these channels, stays in the L2 cache, and the rows of one window in L1.
  constexpr int kTileChannels = 64;
  const Var pair("pair");
  output
      .split(c, co, ci, min(even_tile(extent_of(output, c), kTileChannels, lanes), kTileChannels),
             TailStrategy::ShiftInwards)
      .split(ci, block, lane, lanes, TailStrategy::ShiftInwards)
      .split(x, xo, x, even_tile(extent_of(output, x), 32, kSideBySide), TailStrategy::ShiftInwards)
      .split(x, x, xi, kSideBySide, TailStrategy::ShiftInwards)
      .split(y, yo, yi, 16, TailStrategy::GuardWithIf)
      .split(yi, pair, yi, kRowsAtOnce, TailStrategy::GuardWithIf)
      .reorder(lane, xi, yi, block, x, pair, co, xo, yo)
      .vectorize(lane)
      .unroll(xi)
      .unroll(yi)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  best.compute_at(output, block).bound_extent(x, kSideBySide).bound_extent(y, kRowsAtOnce);
  best.vectorize(c).unroll(x).unroll(y);
  best.update().reorder(c, x, y, stages.maximum.updates[0].tap).vectorize(c).unroll(x).unroll(y);
  best.update().specialize(stride_x == 1);
  stages.weights.compute_at(output, task);
  // With pixels a constant apart, neighbours share an address register.
  stages.padded.compute_at(output, co)
      .bound_storage(c, kTileChannels)
      .vectorize(c, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
  stages.padded.specialize(input_c_stride == 1);
  output.specialize(output.output_buffer().dim(0).stride() == 1);
}

void dilate_pixels(WeightedStages stages, Func results, const Expr& pixel_step, const Tuning& tuning) {
  Func output = stages.output;
  Func best = stages.maximum.best;
  const int lanes = tuning.vector_bytes / best.type().bytes();
  // A tile's input stays in the L1 cache.
  constexpr int kTileWidth = 512;
  constexpr int kTileHeight = 8;
  output
      .split(x, xo, xi, even_tile(extent_of(output, x), max(kTileWidth / pixel_step, 1)),
             TailStrategy::ShiftInwards)
      .split(y, yo, yi, kTileHeight, TailStrategy::GuardWithIf)
      .reorder(c, xi, yi, xo, yo)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  // A pixel is stored in moves that overlap.
  for (const int width : {4, 2}) {
    output.specialize(extent_of(output, c) >= width)
        .split(c, co, ci, width, TailStrategy::ShiftInwards)
        .reorder(ci, xi, co)
        .vectorize(ci)
        .never_partition_all();
  }
  output.reorder(xi, c);

  const int group = kVectorsToRowGroup * lanes;
  results.compute_at(output, xo)
      .reorder_storage(x, y, c)
      .align_bounds(x, group)
      .tile(x, y, block, yo, lane, yi, group, tuning.morphology.weighted_rows, TailStrategy::RoundUp)
      .reorder(lane, yi, block, yo, c)
      .vectorize(lane)
      .unroll(yi)
      .never_partition_all();
  best.compute_at(results, block).reorder_storage(x, y, c).vectorize(x).unroll(y);
  best.update().reorder(x, y, stages.maximum.updates[0].tap).vectorize(x).unroll(y);
  stages.weights.compute_at(output, task);
  stages.padded.compute_at(output, xo)
      .reorder_storage(x, y, c)
      .reorder(x, y, c)
      .vectorize(x, lanes, TailStrategy::RoundUp)
      .never_partition({y, c, n});
}

Expr piece_of_row(const Expr& width) { return select(width >= 16, 16, width >= 8, 8, 4); }

void dilate_small(WeightedStages stages, Func results, const RDom& piece, const Expr& input_width,
                  const Expr& stride_x, const Tuning& tuning) {
  Func output = stages.output;
  Func best = stages.maximum.best;
  const int lanes = tuning.vector_bytes / best.type().bytes();
  const int group = std::min(kRowsAtOnce * kSideBySide * lanes, 64);
  constexpr int kTaskElements = 8192;
  const Expr width = extent_of(output, x);
  const Var plane("plane");
  output
      .split(n, task, plane, max(kTaskElements / max(width * extent_of(output, y), 1), 1),
             TailStrategy::GuardWithIf)
      .parallel(task)
      .never_partition_all();
  for (const int length : {16, 8, 4}) {
    // Rows are short, so the inner loops run down them.
    output.specialize(stride_x == 1 && width >= length)
        .split(x, block, lane, length, TailStrategy::ShiftInwards)
        .reorder(lane, y, block)
        .vectorize(lane)
        .never_partition_all();
  }

  for (Func stage : {results, stages.padded}) {
    stage.compute_at(output, plane)
        .hoist_storage(output, task)
        .reorder_storage(x, y, c)
        .split(x, block, lane, group, TailStrategy::RoundUp)
        .vectorize(lane)
        .never_partition_all();
  }
  Stage rows = stages.padded.update().allow_race_conditions().vectorize(piece.x).never_partition_all();
  for (const int length : {16, 8}) rows.specialize(input_width >= length);
  best.compute_at(results, block).reorder_storage(x, y, c).vectorize(x);
  best.update().reorder(x, stages.maximum.updates[0].tap).vectorize(x);
  stages.weights.compute_at(output, plane).hoist_storage(output, task);
}

void dilate_flat(const Pipeline& pipeline, RunningMaximum maxima, StagedRows first, FlatDilation stages,
                 Func output, const MaskShape& mask, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / output.type().bytes();
  const Group group(kSideBySide * lanes, tuning.morphology.flat_growth, extent_of(output, x));
  // Neighbouring strips stage the rows between them twice, so a strip is several windows high.
  const Expr strip_rows = even_tile(extent_of(output, y), 16 + 4 * min(mask.reach_y, 1 << 20));
  // The rows of a tall window stay in cache only if they are short.
  const Expr tile_bytes = select(mask.reach_y <= 4, 8192, 2048);
  output.split(y, yo, yi, strip_rows, TailStrategy::GuardWithIf)
      .split(x, xo, xi, even_tile(extent_of(output, x), tile_bytes / output.type().bytes(), group.width()),
             TailStrategy::ShiftInwards)
      .split(xi, block, lane, group.width(), TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, xo, yo)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  maximum_in_registers(stages.window, LoopLevel(output, block), group.width());
  const RunningMaximum::Update& direct = stages.window.updates[0];
  for (const int taps : kUnrolledTaps)
    stages.window.best.update().specialize(direct.count == taps).unroll(direct.tap);
  for (Stage branch : group.specialize(output)) {
    for (const int taps : kUnrolledTaps) branch.specialize(mask.depth == 0 && direct.count == taps);
  }

  vectorize_levels(first, stages, lanes, tuning.morphology.flat_growth);
  for (FlatDilation::Link& link : stages.links) link.level.compute_at(output, xo);
  first.rows.compute_at(output, task);
  maximum_in_registers(maxima, LoopLevel(first.rows, first.chunk), kSideBySide * lanes, c);
  const RunningMaximum::Update& run = maxima.updates[0];
  for (const int rows : {1, kUnrolledTaps[0], kUnrolledTaps[1]})
    maxima.best.update().specialize(run.count == rows).unroll(run.tap);
  unswitch(pipeline, first.rows, first.chunk);
}

// Both scans should stay in the L2 cache. The rows of a box beyond a strip are read again for each strip.
Expr rows_to_scan(const Expr& box_rows) { return min(box_rows, max(box_rows / 4, 64)); }

void dilate_box(RowScans scans, StagedRows first, FlatDilation stages, Func output, const Expr& strip_rows,
                const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / output.type().bytes();
  const Group group(kSideBySide * lanes, tuning.morphology.flat_growth, extent_of(output, x));
  output.split(y, yo, yi, strip_rows, TailStrategy::GuardWithIf)
      .split(x, block, lane, group.width(), TailStrategy::ShiftInwards)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  maximum_in_registers(stages.window, LoopLevel(output, block), group.width());
  group.specialize(output);

  // A row at a time, so that every level stays in the L1 cache.
  vectorize_levels(first, stages, lanes, tuning.morphology.flat_growth);
  for (FlatDilation::Link& link : stages.links) link.level.compute_at(output, yi);
  first.rows.compute_at(output, yi);
  for (RunningMaximum* scan : {&scans.upper, &scans.lower}) {
    scan->best.compute_at(output, task).bound(c, 0, kSideBySide * lanes);
    scan->best.update(0).vectorize(c).never_partition_all();
    scan->best.update(1).reorder(c, x, scan->updates[0].tap).vectorize(c).never_partition_all();
  }
}

}  // namespace halops::schedules::cpu
