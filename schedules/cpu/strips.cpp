#include "schedules/cpu/strips.h"

#include "schedules/cpu/loops.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/transpose.h"

namespace halops::schedules {

using namespace Halide;
using namespace algorithms;

namespace {

// Which of the tiles that are stacked to a strip's height.
const Var part("part");

// Narrow elements are transposed as words of a sum's width, which takes fewer shuffles than widening first.
int elements_to_word(const Blocks& blocks, const StripShape& shape) {
  return shape.sum_bytes / blocks.func.type().bytes();
}

// An integer stays as wide as its word.
Expr element_of(const Expr& word, const Expr& place, Type type) {
  const Type bits = word.type().with_code(Type::UInt);
  const Expr shifted = reinterpret(bits, word) >> cast(bits, place * type.bits());
  return type.is_float() ? reinterpret(type, cast(UInt(type.bits()), shifted))
                         : shifted & ((1 << type.bits()) - 1);
}

Func tiles_of_blocks(const Blocks& blocks, const StripShape& shape) {
  const int per_word = elements_to_word(blocks, shape);
  const int per_block = blocks.width / (shape.group * per_word);
  std::vector<Expr> elements(per_word);
  for (int i = 0; i < per_word; ++i) {
    elements[i] = blocks.func((block % per_block * shape.group + lane) * per_word + i,
                              strip * shape.rows + part * shape.lanes + row, block / per_block, n);
  }
  Func tiles("tiles_of_blocks");
  tiles(lane, row, part, block, strip, n) = per_word == 1 ? elements[0] : concat_bits(elements);
  return tiles;
}

Func tiles_of_columns(const Func& columns, const StripShape& shape) {
  Func tiles("tiles_of_columns");
  tiles(lane, row, part, block, strip, n) =
      columns(part * shape.group + lane, block * shape.lanes + row, strip, n);
  return tiles;
}

// An iteration of `loop` reads the columns of one tile, which is 128 bits wide and a vector's lanes high.
void transpose_at(const Pipeline& pipeline, Func tiles, const LoopLevel& loop, const StripShape& shape) {
  tiles.compute_at(loop).bound(lane, 0, shape.group).bound(row, 0, shape.lanes).vectorize(lane).unroll(row);
  for (const Var& axis : {part, block, strip}) tiles.bound_extent(axis, 1);
  cpu::read_transposed(pipeline, tiles, lane, shape.lanes);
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
    : func("columns"),
      shape_(shape),
      tile_width_(shape.group * elements_to_word(blocks, shape)),
      tiles_(tiles_of_blocks(blocks, shape)) {
  const int per_word = elements_to_word(blocks, shape);
  const Type type = blocks.func.type();
  const Expr word =
      tiles_(x % tile_width_ / per_word, r % shape.lanes, r / shape.lanes, x / tile_width_, strip, n);
  func(r, x, strip, n) = load(per_word == 1 ? word : element_of(word, x % per_word, type));
}

void Columns::compute_at(const Pipeline& pipeline, const LoopLevel& loop) {
  func.compute_at(loop)
      .bound(r, 0, shape_.rows)
      .align_bounds(x, tile_width_)
      .tile(r, x, part, block, lane, row, shape_.lanes, tile_width_, TailStrategy::RoundUp)
      .reorder(block, part)
      .vectorize(lane)
      .unroll(row)
      .never_partition_all();
  transpose_at(pipeline, tiles_, LoopLevel(func, block), shape_);
}

Rows::Rows(Pass pass, const StripShape& shape)
    : func("rows"),
      pass_(std::move(pass)),
      shape_(shape),
      sums_(lambda(r, x, strip, n, pass_.sum(r, x, strip, n))),
      tiles_(tiles_of_columns(sums_, shape)) {
  const int lanes = shape.lanes;
  // No remainder, which bounds inference would take for any part.
  const Expr which_part = y / shape.group - y / shape.rows * (shape.rows / shape.group);
  func(x, y, n) = tiles_(y % shape.group, x % lanes, which_part, x / lanes, y / shape.rows, n);
}

void Rows::compute_at(const Pipeline& pipeline, const LoopLevel& loop) {
  func.compute_at(loop)
      .align_bounds(x, shape_.lanes)
      .align_bounds(y, shape_.rows)
      .tile(x, y, block, strip, lane, r, shape_.lanes, shape_.rows, TailStrategy::RoundUp)
      .split(r, part, row, shape_.group)
      .vectorize(lane)
      .unroll(row)
      .never_partition_all();
  transpose_at(pipeline, tiles_, LoopLevel(func, part), shape_);
  sums_.compute_at(func, block)
      .bound(r, 0, shape_.rows)
      .bound_extent(x, shape_.lanes)
      .bound_extent(strip, 1)
      .vectorize(r)
      .never_partition_all();
  cpu::sum_in_registers(pass_, LoopLevel(sums_, x), r, shape_.rows);
}

}  // namespace halops::schedules
