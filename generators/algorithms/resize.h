// Separable filtering by tables of taps. Every filter, coordinate mode and framework is just another table.
#ifndef HALOPS_ALGORITHMS_RESIZE_H
#define HALOPS_ALGORITHMS_RESIZE_H

#include <Halide.h>

#include <array>
#include <functional>
#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

// Output index x is the sum, over k below `count`, of weight(k, x) times the input at source(k, x).
struct Taps {
  Halide::Func source, weight;
  Halide::Expr count;
  Halide::Expr outputs = {};  // If defined, indices from here on have no taps.
};

// Adapts the taps of a pixel's index to a flat row of interleaved channels. `pixel` is x / channels.
Taps interleaved(const Taps& taps, const Halide::Func& pixel, const Halide::Expr& channels);

struct Pass {
  Halide::Func sum;
  Halide::RVar tap;
  Halide::Expr tap_count;
};

// Of a value and its weight. Sums have its type.
using Product = std::function<Halide::Expr(const Halide::Expr&, const Halide::Expr&)>;

// In the type of the weight. An int16 product keeps its upper half.
Halide::Expr weighted(const Halide::Expr& value, const Halide::Expr& weight);

// Filters one axis of an image of any rank, which has the type of the weights. Sums begin at `start`.
Pass filter(const Halide::Func& image, const Halide::Var& axis, const Taps& taps, int start = 0,
            const Product& product = weighted);

// The two halves of that. The first adds a last dimension, over the inputs of each output, and the second
// sums it away. If the windows of all axes are taken first, no sum is shared between outputs or needs memory.
Halide::Func windows(const Halide::Func& image, const Halide::Var& axis, const Taps& taps);
Pass weigh(const Halide::Func& windows, const Halide::Var& axis, const Taps& taps, int start = 0,
           const Product& product = weighted);

using Conversion = std::function<Halide::Expr(const Halide::Expr&)>;

Halide::Expr unchanged(const Halide::Expr& value);

// The image with a conversion applied to each element.
Halide::Func converted(const Halide::Func& image, const Conversion& conversion);

struct PassArithmetic {
  Conversion load;  // To the type of the weights.
  int start;
  Conversion finish;
  Product product = weighted;

  // Where `finish` begins by dropping bits of an int32 and saturating to int16: how many, and the rest of it.
  int dropped_bits = 0;
  Conversion after_narrowing = {};
};

// The two passes of a tuned resize, in the order that they run. The type of the weights picks the arithmetic:
//   float32, float64  as written;
//   int32             Pillow's, which rounds to uint8 after each pass;
//   int16             fixed point for uint8, with the fraction bits of plan/fixed_point.h.
// `clips` is a boolean, or undefined for never: the first pass of a uint8 result clips to that type's range.
std::array<PassArithmetic, 2> two_passes(Halide::Type weights, Halide::Type output,
                                         const Halide::Expr& clips);

// The same fixed point, but the first pass keeps its whole products, and has weights like those of the
// second.
std::array<PassArithmetic, 2> wide_fixed_point_passes(const Halide::Expr& clips);

// OpenCV's for uint8 linear, with int16 weights. x goes first.
std::array<PassArithmetic, 2> opencv_passes();

// On float32, where each pass rounds to the range of an integer type, halves up, as Pillow's do for uint16.
// Sums are in float64, or the second pass would magnify where the first has rounded the other way.
std::array<PassArithmetic, 2> rounding_passes(Halide::Type type);

// One pass's axis and taps.
struct Along {
  Halide::Var axis;
  Taps taps;
};

struct WindowedResize {
  Pass first, second;
  Halide::Func output;
};

// Two passes in which each output is computed alone, from its own window of an image.
WindowedResize resize_by_windows(const Halide::Func& image, const Along& first, const Along& second,
                                 const std::array<PassArithmetic, 2>& arithmetic);

struct Halving {
  Halide::Func sum;
  Halide::RVar across, down;
  Halide::Func mean;
};

// The means of four uint8, with halves rounded up. `pairs` is over (x, k, ...), where 2x and 2x + 1 are
// neighbours along a row and k is one of two rows. The results lack k.
Halving halve(const Halide::Func& pairs);

// The choices of the general resize. The Exprs are booleans.
struct ResizeArithmetic {
  Halide::Expr clips;       // Each pass clips to the type's range.
  Halide::Expr rounds;      // Each pass rounds, halves up.
  Halide::Expr alpha;       // The last channel is straight alpha.
  bool by_windows = false;  // Each output is computed alone.
};

struct GeneralResize {
  Halide::Func colours;                  // The input in float64.
  std::array<Halide::Func, 3> filtered;  // By passes: after each.
  std::vector<Halide::Func> last_sums;   // By windows: of the colours, and of alpha.
  Halide::Func output;
};

// Filters x, y and then z of an image over (c, x, y, z, n), in float64.
GeneralResize resize(const Halide::Func& image, const Halide::Expr& channels, const std::array<Taps, 3>& taps,
                     const ResizeArithmetic& arithmetic, Halide::Type output_type);

}  // namespace halops::algorithms

#endif
