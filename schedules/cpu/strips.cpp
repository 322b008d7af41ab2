#include "schedules/cpu/strips.h"

#include "schedules/cpu/loops.h"
#include "schedules/cpu/resize.h"

namespace halops::schedules {

using namespace Halide;
using namespace algorithms;

namespace {

// Which of the squares that are stacked to a strip's height.
const Var part("part");

Func squares_of_blocks(const Blocks& blocks, const Conversion& load, const StripShape& shape) {
  const int per_block = blocks.width / shape.lanes;
  Func squares("squares_of_blocks");
  squares(lane, row, part, block, strip, n) =
      load(blocks.func(block % per_block * shape.lanes + lane, strip * shape.rows + part * shape.lanes + row,
                       block / per_block, n));
  return squares;
}

Func squares_of_columns(const Func& columns, const StripShape& shape) {
  Func squares("squares_of_columns");
  squares(lane, row, part, block, strip, n) =
      columns(part * shape.lanes + lane, block * shape.lanes + row, strip, n);
  return squares;
}

}  // namespace

Blocks::Blocks(const Func& rows, Expr columns, int block_width)
    : func("blocks"), width(block_width), row_width(std::move(columns)) {
  func(lane, y, block, n) = rows(min(block * width, row_width - width) + lane, y, n);
}

// Without a select, of which bounds inference would take both arms.
Expr Blocks::place_of(const Expr& x) const {
  const Expr is_in_partial_block = clamp(x - row_width / width * width + 1, 0, 1);
  return x + is_in_partial_block * (-row_width % width);
}

Columns::Columns(const Blocks& blocks, const Conversion& load, const StripShape& shape)
    : func("columns"), shape_(shape), transposition_(squares_of_blocks(blocks, load, shape), shape.lanes) {
  const int lanes = shape.lanes;
  func(r, x, strip, n) = transposition_.result()(r % lanes, x % lanes, r / lanes, x / lanes, strip, n);
}

void Columns::compute_at(const LoopLevel& loop) {
  func.compute_at(loop)
      .bound(r, 0, shape_.rows)
      .align_bounds(x, shape_.lanes)
      .tile(r, x, part, block, lane, row, shape_.lanes, shape_.lanes, TailStrategy::RoundUp)
      .reorder(block, part)
      .vectorize(lane)
      .unroll(row)
      .never_partition_all();
  transposition_.compute_at(LoopLevel(func, block));
}

Rows::Rows(Pass pass, const Conversion& finish, const StripShape& shape)
    : func("rows"),
      pass_(std::move(pass)),
      shape_(shape),
      sums_(lambda(r, x, strip, n, pass_.sum(r, x, strip, n))),
      transposition_(squares_of_columns(sums_, shape), shape.lanes) {
  const int lanes = shape.lanes;
  // No remainder, which bounds inference would take for any part.
  const Expr which_part = y / lanes - y / shape.rows * (shape.rows / lanes);
  func(x, y, n) =
      finish(transposition_.result()(x % lanes, y % lanes, which_part, x / lanes, y / shape.rows, n));
}

void Rows::compute_at(const LoopLevel& loop) {
  func.compute_at(loop)
      .align_bounds(x, shape_.lanes)
      .align_bounds(y, shape_.rows)
      .tile(x, y, block, strip, lane, r, shape_.lanes, shape_.rows, TailStrategy::RoundUp)
      .split(r, part, row, shape_.lanes)
      .vectorize(lane)
      .unroll(row)
      .never_partition_all();
  transposition_.compute_at(LoopLevel(func, part));
  sums_.compute_at(func, block)
      .bound(r, 0, shape_.rows)
      .bound_extent(x, shape_.lanes)
      .bound_extent(strip, 1)
      .vectorize(r)
      .never_partition_all();
  cpu::sum_in_registers(pass_, LoopLevel(sums_, x), r, shape_.rows);
}

}  // namespace halops::schedules
