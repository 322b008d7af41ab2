// Dilation. Erosion is the dilation of an image whose order has been reversed.
#ifndef HALOPS_ALGORITHMS_MORPHOLOGY_H
#define HALOPS_ALGORITHMS_MORPHOLOGY_H

#include <Halide.h>

#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

// A list of taps, each an offset from the window's top left corner.
struct WindowTaps {
  Halide::Func dx, dy;  // Over k.
  Halide::Expr first, count;
};

// A Func that starts at some value, and takes a maximum with one list of taps in each update.
struct RunningMaximum {
  struct Update {
    Halide::RVar tap;
    Halide::Expr count;
  };

  void add(const Halide::RDom& tap, const Halide::Expr& value);

  Halide::Func best;
  std::vector<Update> updates;
};

// `padded` and the result are over (c, x, y, n), and `weights` over (c, k, n). A sum that is NaN is skipped.
RunningMaximum dilate(const Halide::Func& padded, const Halide::Func& weights, const WindowTaps& taps,
                      const Halide::Expr& stride_x, const Halide::Expr& stride_y, const Halide::Expr& lowest);

// ---- Masks, over flat rows (x, y, n) without NaN ----

// The rows y, y + step and so on, of an image that is `outside` above row 0 and from `height` on.
struct RowRun {
  Halide::Expr count, step, height, outside;

  // The first and the last of them that are in the image. Out of order if none is.
  Halide::Expr first() const;
  Halide::Expr last() const;
};

// The maximum of a run of rows, wherever one of them is in the image. Reads no other row.
RunningMaximum dilate_rows(const Halide::Func& image, const RowRun& run);

struct FlatDilation {
  struct Link {
    RunningMaximum maximum;
    Halide::Func level;
  };

  std::vector<Link> links;
  RunningMaximum window;
};

// A tables::MaskChain. Level 0 is `padded`, and links[i] makes the next level from level i, which taps[i]
// read too. A link leaves out its tap at (0, 0). Only the first `depth` links are used.
FlatDilation dilate_flat(const Halide::Func& padded, const std::vector<WindowTaps>& links,
                         const std::vector<WindowTaps>& taps, const Halide::Expr& depth,
                         const Halide::Expr& stride_y);

// The lowest finite value of a type, as a float64.
double lowest_finite(Halide::Type type);

}  // namespace halops::algorithms

#endif
