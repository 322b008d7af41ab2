#include "schedules/x86/morphology.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::x86 {

using namespace Halide;
using namespace algorithms;

namespace {

// A maximum takes several cycles, so this many run side by side, and share the work of finding a tap.
constexpr int kSideBySide = 4;

// Keeps the maxima of one iteration of `loop` in registers: a vector of `along` for a few indices of
// `across`.
void maxima_in_registers(WeightedDilation& stages, const LoopLevel& loop, const Var& along,
                         const Var& across) {
  stages.best.compute_at(loop).bound_extent(across, kSideBySide).vectorize(along).unroll(across);
  stages.best.update().reorder(along, across, stages.tap).vectorize(along).unroll(across);
  for (Func table : {stages.tap_column, stages.tap_phase}) table.compute_root();
}

void maximum_in_registers(RunningMaximum& maximum, const LoopLevel& loop, int width) {
  maximum.best.compute_at(loop).bound_extent(x, width).vectorize(x);
  for (size_t i = 0; i < maximum.taps.size(); ++i) {
    maximum.best.update(static_cast<int>(i)).reorder(x, maximum.taps[i]).vectorize(x).never_partition_all();
  }
}

}  // namespace

void dilate_planes(WeightedDilation stages, Func weights, Func output, const Expr& input_x_stride,
                   const Expr& stride_x, int vector_bytes) {
  const int lanes = vector_bytes / stages.best.type().bytes();
  const OutputImageParam buffer = output.output_buffer();
  const Expr channels = extent_of(output, c);
  output.split(x, xo, xi, even_tile(extent_of(output, x), 256, lanes), TailStrategy::ShiftInwards)
      .split(y, yo, yi, 32, TailStrategy::GuardWithIf)
      .reorder(c, xi, yi, xo, yo)
      .vectorize(xi, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
  run_as_tasks(output, {yo, n});

  Func planes = stages.best.in();
  planes.compute_at(output, xo)
      .reorder_storage(x, y, c)
      .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
      .split(y, yo, yi, kSideBySide, TailStrategy::RoundUp)
      .reorder(lane, yi, block, yo, c)
      .vectorize(lane)
      .unroll(yi)
      .never_partition_all();
  stages.best.reorder_storage(x, y, c);
  maxima_in_registers(stages, LoopLevel(planes, block), x, y);
  weights.compute_at(output, task);

  Func phases = stages.phases;
  phases.compute_at(planes, c)
      .reorder_storage(x, phase, y, c)
      .reorder(x, phase, y, c)
      .vectorize(x, lanes, TailStrategy::RoundUp)
      .never_partition({phase, y, c, n});
  phases.specialize(input_x_stride == 1 && stride_x == 1);
  phases.specialize(input_x_stride == 1 && stride_x == 2);
  phases.specialize(input_x_stride == 3 && stride_x == 1);
  output.specialize(channels == 1 && buffer.dim(1).stride() == 1);
  output.specialize(channels == 3 && buffer.dim(0).stride() == 1 && buffer.dim(1).stride() == 3).unroll(c);
}

void dilate_channels(WeightedDilation stages, Func weights, Func output, int vector_bytes) {
  const int lanes = vector_bytes / stages.best.type().bytes();
  // A tile's input, for these channels, stays in the L2 cache, and the rows of one window in L1.
  output.split(c, co, ci, even_tile(extent_of(output, c), 64, lanes), TailStrategy::ShiftInwards)
      .split(ci, block, lane, lanes, TailStrategy::ShiftInwards)
      .split(x, xo, x, even_tile(extent_of(output, x), 32, kSideBySide), TailStrategy::ShiftInwards)
      .split(x, x, xi, kSideBySide, TailStrategy::ShiftInwards)
      .split(y, yo, yi, 16, TailStrategy::GuardWithIf)
      .reorder(lane, xi, block, x, yi, co, xo, yo)
      .vectorize(lane)
      .unroll(xi)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  maxima_in_registers(stages, LoopLevel(output, block), c, x);
  weights.compute_at(output, task);
  stages.phases.compute_at(output, co)
      .align_storage(c, lanes)
      .vectorize(c, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
}

void dilate_flat(FlatDilation stages, Func rows, const RDom& chunk, Func output, const Expr& reach_y,
                 int vector_bytes) {
  const int lanes = vector_bytes / output.type().bytes();
  const int group = kSideBySide * lanes;
  // Neighbouring strips stage the rows between them twice, so a strip is several windows high.
  const Expr strip_rows = even_tile(extent_of(output, y), 8 + 4 * min(reach_y, 1 << 20));
  output.split(y, yo, yi, strip_rows, TailStrategy::GuardWithIf)
      .split(x, xo, xi, even_tile(extent_of(output, x), 2048 / output.type().bytes(), group),
             TailStrategy::ShiftInwards)
      .split(xi, block, lane, group, TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, xo, yo)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  maximum_in_registers(stages.window, LoopLevel(output, block), group);

  for (RunningMaximum& link : stages.links) {
    link.result.compute_at(output, xo)
        .align_storage(x, lanes)
        .split(x, block, lane, group, TailStrategy::RoundUp)
        .vectorize(lane)
        .never_partition_all();
    maximum_in_registers(link, LoopLevel(link.result, block), group);
  }
  rows.compute_at(output, task)
      .align_storage(x, lanes)
      .vectorize(x, lanes, TailStrategy::RoundUp)
      .never_partition_all();
  rows.update().allow_race_conditions().vectorize(chunk.x).never_partition_all();
}

}  // namespace halops::schedules::x86
