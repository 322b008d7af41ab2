#include "algorithms/blocks.h"

namespace halops::algorithms {

using namespace Halide;

// In both, `place` counts the pixels of a block, row by row.

Func depth_to_space(const Func& deep, const Blocks& blocks) {
  const Expr& size = blocks.size;
  const Expr place = y % size * size + x % size;
  const Expr channel = blocks.mode == HALOPS_DCR ? place * blocks.channels + c : c * size * size + place;
  Func wide("blocks_in_space");
  wide(c, x, y, n) = deep(channel, x / size, y / size, n);
  return wide;
}

Func space_to_depth(const Func& wide, const Blocks& blocks) {
  const Expr& size = blocks.size;
  const Expr place = blocks.mode == HALOPS_DCR ? c / blocks.channels : c % (size * size);
  const Expr channel = blocks.mode == HALOPS_DCR ? c % blocks.channels : c / (size * size);
  Func deep("blocks_in_depth");
  deep(c, x, y, n) = wide(channel, x * size + place % size, y * size + place / size, n);
  return deep;
}

}  // namespace halops::algorithms
