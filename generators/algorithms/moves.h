// The operators that only move elements: pad, the rearrangements and nearest resize.
#ifndef HALOPS_ALGORITHMS_MOVES_H
#define HALOPS_ALGORITHMS_MOVES_H

#include <Halide.h>

#include <array>
#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

// depth_to_space, space_to_depth and whole-number enlargement are copies between views whose axes have been
// split into blocks. Both are over (c, x, y, z, n).
Halide::Func copy(const Halide::Func& input);

// Each of x, y and z reads the index that its table names.
Halide::Func gather(const Halide::Func& input, const std::array<Halide::Func, 3>& sources);

struct PadAxis {
  Halide::Expr before;
  Halide::Expr extent;  // The input's, at least 1.
};

struct PadRule {
  Halide::Expr mode;  // A halops_pad_mode.
  Halide::Expr value;
  // Saves a division, where pads that repeat the input are shorter than its axis, and extents below 2^30.
  bool is_narrow = false;
};

// Pads the first dimensions of an input of any rank.
Halide::Func pad(const Halide::Func& input, const std::vector<PadAxis>& axes, const PadRule& rule);

// The same over flat rows (x, y, z, n), with each row as three stages, so that its middle is a plain copy.
struct PaddedRows {
  Halide::Func before, inside, after;
  std::vector<Halide::Func> sources;  // The index that an output index reads; one-dimensional.
};

// The first axis counts pixels of `pixel_elements` each.
PaddedRows pad_rows(const Halide::Func& input, const Halide::Expr& pixel_elements,
                    const std::array<PadAxis, 3>& axes, const PadRule& rule);

}  // namespace halops::algorithms

#endif
