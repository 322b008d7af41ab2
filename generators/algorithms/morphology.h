// Dilation. Erosion is the dilation of an image whose order has been reversed.
#ifndef HALOPS_ALGORITHMS_MORPHOLOGY_H
#define HALOPS_ALGORITHMS_MORPHOLOGY_H

#include <Halide.h>

#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

// Which of a stride's columns a pixel is in.
inline const Halide::Var phase("phase");

// A list of taps, each an offset from the window's top left corner.
struct WindowTaps {
  Halide::Func dx, dy;  // Over k.
  Halide::Expr first, count;
};

struct WeightedDilation {
  // The padded image over (c, x, phase, y, n), with every stride's first columns apart from its second ones,
  // and so on. In this form a tap reads neighbouring elements for neighbouring outputs.
  Halide::Func phases;
  Halide::Func tap_column, tap_phase;
  Halide::Func best;  // Over (c, x, y, n).
  Halide::RVar tap;
};

// `padded` is over (c, x, y, n), and `weights` over (c, k, n). A sum that is NaN is skipped.
WeightedDilation dilate(const Halide::Func& padded, const Halide::Func& weights, const WindowTaps& taps,
                        const Halide::Expr& stride_x, const Halide::Expr& stride_y,
                        const Halide::Expr& lowest);

// One link of a tables::MaskChain: the maximum of `count` copies of the link before it, the k-th shifted by
// k * step but no further than `last`.
struct MaskLink {
  Halide::Expr count, step_x, step_y, last_x, last_y;
};

struct RunningMaximum {
  Halide::Func best;
  std::vector<Halide::RVar> taps;  // One for each update.
  Halide::Func result;
};

struct FlatDilation {
  std::vector<RunningMaximum> links;
  RunningMaximum window;
};

// Over flat rows (x, y, n) without NaN. taps[0] reads the padded image, and taps[i] reads link i - 1.
// Only the first `depth` links are used.
FlatDilation dilate_flat(const Halide::Func& padded, const std::vector<MaskLink>& links,
                         const std::vector<WindowTaps>& taps, const Halide::Expr& depth,
                         const Halide::Expr& stride_y);

// The lowest finite value of a type, as a float64.
double lowest_finite(Halide::Type type);

}  // namespace halops::algorithms

#endif
