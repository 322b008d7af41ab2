// depth_to_space and space_to_depth as Funcs over (c, x, y, n), for pipelines that fuse them. The library's
// own operators are a `copy` between views instead, which serves every layout with one kernel.
#ifndef HALOPS_ALGORITHMS_BLOCKS_H
#define HALOPS_ALGORITHMS_BLOCKS_H

#include <Halide.h>

#include "algorithms/vars.h"
#include "halops/options.h"

namespace halops::algorithms {

struct Blocks {
  Halide::Expr size;      // If it is a constant, a schedule can unroll by it and load dense vectors.
  Halide::Expr channels;  // Of the wide image. The deep one has size * size times as many.
  halops_block_mode mode;
};

Halide::Func depth_to_space(const Halide::Func& deep, const Blocks& blocks);
Halide::Func space_to_depth(const Halide::Func& wide, const Blocks& blocks);

}  // namespace halops::algorithms

#endif
