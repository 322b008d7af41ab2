// Strips of rows with their columns as vectors. A filter along x is then a sum of dense vectors with one
// weight for all lanes, like one along y, and needs no gather. Nothing here changes a value.
#ifndef HALOPS_SCHEDULES_CPU_STRIPS_H
#define HALOPS_SCHEDULES_CPU_STRIPS_H

#include <Halide.h>

#include "algorithms/resize.h"
#include "contracts/resize.h"

namespace halops::schedules {

// A row within a strip, and the strip.
inline const Halide::Var r("r"), strip("strip"), row("row");

struct StripShape {
  StripShape(Halide::Type sum, int vector_bytes)
      : sum_bytes(sum.bytes()),
        lanes(vector_bytes / sum_bytes),
        group(tables::kGroupBytes / sum_bytes),
        rows(contracts::strip_rows(sum.is_float())) {}

  int sum_bytes;
  int lanes, group;  // The sums in a vector, and in 128 bits.
  int rows;
};

// Cuts rows into blocks of a constant width. The last block ends with the row, so it may repeat columns.
class Blocks {
 public:
  // `rows` is over (x, y, n), and at least a block wide.
  Blocks(const Halide::Func& rows, Halide::Expr columns, int block_width);

  // Where column x is, with the blocks laid end to end. Never decreases.
  Halide::Expr place_of(const Halide::Expr& x) const;

  Halide::Func func;  // Over (lane, y, block, n).
  int width;
  Halide::Expr row_width;
};

// The blocks' columns, over (r, x, strip, n) where x is a place.
class Columns {
 public:
  Columns(const Blocks& blocks, const algorithms::Conversion& load, const StripShape& shape);

  // An iteration of `loop` reads part of one strip.
  void compute_at(const Halide::Pipeline& pipeline, const Halide::LoopLevel& loop);

  Halide::Func func;

 private:
  StripShape shape_;
  int tile_width_;
  Halide::Func tiles_;
};

// The sums of a filter over Columns, as rows again: over (x, y, n).
class Rows {
 public:
  Rows(algorithms::Pass pass, const StripShape& shape);

  // Leaves `func` with the loops `block`, which steps a vector along x, and `strip` around it.
  void compute_at(const Halide::Pipeline& pipeline, const Halide::LoopLevel& loop);

  Halide::Func func;

 private:
  algorithms::Pass pass_;
  StripShape shape_;
  Halide::Func sums_, tiles_;
};

}  // namespace halops::schedules

#endif
