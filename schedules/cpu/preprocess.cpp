#include "schedules/cpu/preprocess.h"

#include "contracts/preprocess.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/staging.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void load_nv12(Nv12Stages stages, const Expr& swaps, Func output, const Tuning& tuning) {
  const int bytes = tuning.vector_bytes;
  output.split(x, block, lane, 3 * bytes, TailStrategy::RoundUp)
      .vectorize(lane, bytes)
      .unroll(lane)
      .never_partition_all();
  output.specialize(swaps);
  const auto in_registers = [&](Func stage, int extent, int lanes) {
    stage.compute_at(output, block).bound(x, 0, extent).bound_extent(z, 1).vectorize(x, lanes).unroll(x);
    for (const Var& axis : stage.args()) {
      if (axis.same_as(c) || axis.same_as(k)) stage.bound(axis, 0, axis.same_as(c) ? 3 : 2).unroll(axis);
    }
  };
  in_registers(stages.tints, bytes / 4, bytes / 4);
  in_registers(stages.to_halves.wide, bytes / 2, bytes / 4);
  in_registers(stages.to_halves.narrow, bytes / 2, bytes / 2);
  in_registers(stages.to_bytes.wide, bytes, bytes / 2);
  in_registers(stages.to_bytes.narrow, bytes, bytes);
  in_registers(stages.sorted, 3 * bytes, bytes);
}

void normalize(Func planes, const OutputImageParam& input, Func output, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes;
  const Expr is_wide = extent_of(output, x) >= lanes;
  const OutputImageParam result = output.output_buffer();
  const int floats = output.type().bytes() == 1 ? lanes : lanes / 2;
  output.reorder(x, c).never_partition_all();
  output.specialize(is_wide && result.dim(1).stride() == 1)
      .vectorize(x, floats, TailStrategy::ShiftInwards)
      .never_partition_all();
  along_pixels(output.specialize(is_wide && is_packed(result, 3)), 3, floats);

  planes.compute_at(output, y)
      .hoist_storage_root()
      .reorder_storage(x, c)
      .bound(c, 0, 3)
      .unroll(c)
      .never_partition_all();
  for (const int channels : {1, 3, 4}) {
    planes.specialize(is_wide && is_packed(input, channels))
        .vectorize(x, lanes, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
}

void preprocess_nearest(PickedPixels pixels, Func output, const Tuning& tuning) {
  constexpr int kTaskRows = 16;
  const int lanes = contracts::picked_pixels(tuning.vector_bytes, {});
  for (Func table : pixels.tables) table.compute_root().never_partition_all();
  output.split(y, yo, yi, kTaskRows, TailStrategy::GuardWithIf)
      .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  const OutputImageParam buffer = output.output_buffer();
  const Expr has_three = extent_of(output, c) == 3;
  const Expr is_planar = buffer.dim(1).stride() == 1;
  const Expr is_interleaved = buffer.dim(0).stride() == 1 && buffer.dim(1).stride() == 3;
  // The first is the usual call, which gains a quarter from a loop with no branch on the kind of frame.
  for (const Expr& layout : {is_planar && pixels.is_flat && !pixels.is_nv12, is_planar, is_interleaved})
    output.specialize(has_three && layout)
        .split(c, co, c, 3, TailStrategy::RoundUp)
        .reorder(c, lane, block, co)
        .unroll(c);
  output.specialize(is_planar).reorder(lane, block, c);
  output.specialize_fail("the rows are not dense");

  // Unrolled, so that each word is loaded straight into its lane.
  pixels.samples.compute_at(output, block).bound_extent(x, lanes).unroll(x);
  pixels.samples.specialize(pixels.is_flat);
  pixels.samples.specialize(pixels.is_nv12);
  pixels.colours.compute_at(output, block).bound_extent(x, lanes).vectorize(x).specialize(pixels.is_nv12);
}

void preprocess_border(Func colour, Func output, const Tuning& tuning) {
  colour.compute_root().bound(c, 0, 3);
  const int lanes = 2 * tuning.vector_bytes / output.type().bytes();
  const OutputImageParam buffer = output.output_buffer();
  const Expr fills_vector = extent_of(output, x) >= lanes;
  output.split(y, yo, yi, 32, TailStrategy::GuardWithIf)
      .reorder(x, yi, c, yo)
      .parallel(yo)
      .parallel(n)
      .never_partition_all();
  output.specialize(fills_vector && buffer.dim(1).stride() == 1)
      .vectorize(x, lanes, TailStrategy::ShiftInwards);
  output
      .specialize(fills_vector && extent_of(output, c) == 3 && buffer.dim(0).stride() == 1 &&
                  buffer.dim(1).stride() == 3)
      .split(c, co, ci, 3, TailStrategy::RoundUp)
      .reorder(ci, x, yi, co)
      .unroll(ci)
      .vectorize(x, lanes, TailStrategy::ShiftInwards);
}

}  // namespace halops::schedules::cpu
