// Separable filtering by tables of taps. Every filter, coordinate mode and framework is just another table.
#ifndef HALOPS_ALGORITHMS_RESIZE_H
#define HALOPS_ALGORITHMS_RESIZE_H

#include <Halide.h>

#include <array>
#include <functional>

#include "algorithms/vars.h"

namespace halops::algorithms {

// Output index x is the sum, over k below `count`, of weight(k, x) times the input at source(k, x).
struct Taps {
  Halide::Func source, weight;
  Halide::Expr count;
};

// Adapts the taps of a pixel's index to a flat row of interleaved channels. `pixel` is x / channels.
Taps interleaved(const Taps& taps, const Halide::Func& pixel, const Halide::Expr& channels);

// What becomes of a pass's sums.
using Finish = std::function<Halide::Expr(const Halide::Expr&)>;

Halide::Expr unchanged(const Halide::Expr& sum);
// For int32 sums of weights with kPillowFractionBits.
Halide::Expr pillow_uint8(const Halide::Expr& sum);

struct Pass {
  Halide::Func input;  // In the type of the weights.
  Halide::Func sum;
  Halide::RVar tap;
  Halide::Expr tap_count;
  Halide::Func result;
};

// Filters one axis of an image of any rank, in the type of the weights.
Pass filter(const Halide::Func& image, const Halide::Var& axis, const Taps& taps, const Finish& finish);

// The choices that the general resize leaves to run time. All are booleans.
struct ResizeArithmetic {
  Halide::Expr clips;   // Each pass clips to the type's range.
  Halide::Expr rounds;  // Each pass rounds, halves up.
  Halide::Expr alpha;   // The last channel is straight alpha.
};

struct GeneralResize {
  std::array<Pass, 3> passes;
  Halide::Func output;
};

// Filters x, y and then z of an image over (c, x, y, z, n), in float64.
GeneralResize resize(const Halide::Func& image, const Halide::Expr& channels, const std::array<Taps, 3>& taps,
                     const ResizeArithmetic& arithmetic, Halide::Type output_type);

}  // namespace halops::algorithms

#endif
