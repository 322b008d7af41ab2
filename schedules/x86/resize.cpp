#include "schedules/x86/resize.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::x86 {

using namespace Halide;
using namespace algorithms;

namespace {

const Var block("block"), strip("strip");

// Keeps a pass's sums in registers: those of one iteration of `loop`, which spans `width` of `axis`.
void sum_in_registers(Pass& pass, const LoopLevel& loop, const Var& axis, int width) {
  pass.sum.compute_at(loop).bound_extent(axis, width).vectorize(axis).never_partition_all();
  if (axis.same_as(y)) pass.sum.reorder_storage(y, x);
  Stage update = pass.sum.update().reorder(axis, pass.tap).vectorize(axis).never_partition_all();
  // Linear and cubic without antialiasing, where a loop over taps would cost as much as the taps.
  for (const int taps : {2, 4}) update.specialize(pass.tap_count == taps).unroll(pass.tap);
}

// Transposes one square of `from` into `to`, in registers: Halide turns unrolled strided stores into
// shuffles. `along` is the axis that is dense in `from`.
Func transposed_square(Func from, const Func& to, const LoopLevel& loop, const Var& along,
                       const Var& across) {
  Func square = from.in(to);
  square.compute_at(loop)
      .reorder_storage(across, along)
      .vectorize(along)
      .unroll(across)
      .never_partition_all();
  return square;
}

// Stores `columns` with y innermost, a square at a time.
void store_transposed(Func rows, Func columns, const LoopLevel& loop, int lanes) {
  columns.compute_at(loop)
      .reorder_storage(y, x)
      .split(x, xo, xi, lanes, TailStrategy::ShiftInwards)
      .split(y, yo, yi, lanes, TailStrategy::RoundUp)
      .reorder(yi, xi, yo, xo)
      .vectorize(yi)
      .unroll(xi)
      .never_partition_all();
  transposed_square(std::move(rows), columns, LoopLevel(columns, yo), x, y);
}

// Filters a block of columns of a transposed strip, and turns it back for `rows`, whose loop over blocks this
// is.
void filter_strip(Pass& along_x, const Func& rows, int strip_rows, int lanes) {
  Func turned = along_x.sum.in(rows);
  turned.compute_at(rows, block)
      .split(y, yo, yi, lanes, TailStrategy::RoundUp)
      .reorder(yi, x, yo)
      .bound_extent(x, lanes)
      .bound_extent(y, strip_rows)
      .vectorize(yi)
      .unroll(x)
      .never_partition_all();
  Func filtered = along_x.sum.in(turned);
  filtered.compute_at(rows, block)
      .reorder_storage(y, x)
      .reorder(y, x)
      .bound_extent(x, lanes)
      .bound_extent(y, strip_rows)
      .vectorize(y)
      .never_partition_all();
  sum_in_registers(along_x, LoopLevel(filtered, x), y, strip_rows);
}

}  // namespace

void resize_y_first(Pass along_y, Pass along_x, const Spacing& columns, int vector_bytes) {
  const int lanes = vector_bytes / along_x.sum.type().bytes();
  const int strip_rows = 16;
  Func output = along_x.result;
  const Expr width = extent_of(output, x);
  const Expr tile = even_tile(width, columns.outputs_for(1024, 2048), lanes);
  output.split(y, strip, yi, strip_rows, TailStrategy::GuardWithIf)
      .split(x, xo, xi, tile, TailStrategy::ShiftInwards)
      .split(xi, block, lane, lanes, TailStrategy::ShiftInwards)
      .reorder(lane, yi, block, xo, strip)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {strip, n});
  filter_strip(along_x, output, strip_rows, lanes);

  along_x.input.bound_extent(y, strip_rows);
  store_transposed(along_y.result, along_x.input, LoopLevel(output, xo), lanes);
  along_y.result.compute_at(output, xo)
      .store_at(output, xo)
      .bound_extent(y, strip_rows)
      .split(x, xo, xi, vector_bytes, TailStrategy::ShiftInwards)
      .vectorize(xi)
      .never_partition_all();
  sum_in_registers(along_y, LoopLevel(along_y.result, xo), x, vector_bytes);
}

void resize_x_first(Pass along_x, Pass along_y, const Spacing& columns, const Spacing& rows,
                    int vector_bytes) {
  const int lanes = vector_bytes / along_x.sum.type().bytes();
  const int strip_rows = 16;
  Func output = along_y.result;
  const Expr tile_width = even_tile(extent_of(output, x), columns.outputs_for(512, 1024), vector_bytes);
  const Expr tile_height = even_tile(extent_of(output, y), rows.outputs_for(120, 256));
  output.split(y, yo, yi, tile_height, TailStrategy::GuardWithIf)
      .split(x, xo, xi, tile_width, TailStrategy::ShiftInwards)
      .split(xi, block, lane, vector_bytes, TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, xo, yo)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  sum_in_registers(along_y, LoopLevel(output, block), x, vector_bytes);

  Func filtered_rows = along_x.result;
  filtered_rows.compute_at(output, xo)
      .split(y, strip, yi, strip_rows, TailStrategy::RoundUp)
      .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
      .reorder(lane, yi, block, strip)
      .vectorize(lane)
      .never_partition_all();
  filter_strip(along_x, filtered_rows, strip_rows, lanes);

  Func transposed = along_x.input.in(along_x.sum);
  transposed.bound_extent(y, strip_rows);
  store_transposed(along_x.input, transposed, LoopLevel(filtered_rows, strip), lanes);
}

void resize_channels(Pass along_y, Pass along_x, const Spacing& columns, int vector_bytes) {
  const int lanes = vector_bytes / 4;
  Func output = along_x.result;
  // A tile of the first pass stays in the L1 cache.
  const Expr tile = columns.outputs_for(max(4096 / extent_of(output, c), 4), 1024);
  output.split(x, xo, xi, tile, TailStrategy::GuardWithIf).split(y, yo, yi, 4, TailStrategy::GuardWithIf);
  run_as_tasks(output, {yo, n});
  along_y.result.compute_at(output, xo).align_storage(c, lanes);
  for (Pass* pass : {&along_y, &along_x}) {
    pass->result.split(c, co, ci, lanes, TailStrategy::ShiftInwards).vectorize(ci).never_partition_all();
    sum_in_registers(*pass, LoopLevel(pass->result, co), c, lanes);
  }
}

}  // namespace halops::schedules::x86
