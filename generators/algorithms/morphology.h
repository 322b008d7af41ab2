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

struct WindowRule {
  Halide::Expr stride_x, stride_y;
  Halide::Expr lowest;
  Halide::Expr sign;  // If defined, 1 or -1: a factor of each pixel.
};

// `padded` and the result are over (c, x, y, n), and `weights` over (c, x, k, n). A sum that is NaN is
// skipped.
RunningMaximum dilate(const Halide::Func& padded, const Halide::Func& weights, const WindowTaps& taps,
                      const WindowRule& rule);

// Tap k of output x reads the image at source(k, x).
struct AxisTaps {
  Halide::Func source;
  Halide::Expr count;
};

struct WindowMaximum {
  Halide::Func best;
  Halide::RDom tap;
};

// The maxima of boxes, of an image over (c, x, y, n). NaN is skipped.
WindowMaximum pool(const Halide::Func& image, const AxisTaps& columns, const AxisTaps& rows);

// An element with these of its bits flipped: its sign, its order, or both.
Halide::Expr flipped(const Halide::Expr& element, const Halide::Expr& bits);

// ---- Masks, over flat rows (x, y, n) without NaN ----

// The rows y, y + step and so on, of an image that is `outside` above row 0 and from `height` on.
struct RowRun {
  Halide::Expr count, step, height, outside;

  // The first and the last of them that are in the image. Out of order if none is.
  Halide::Expr first() const;
  Halide::Expr last() const;
  // `outside` if any of them is, and otherwise the lowest value.
  Halide::Expr floor(Halide::Type type) const;
};

// The maximum of a run of rows, wherever one of them is in the image. The image and the
// result have their rows cut into chunks: they are over (c, x, y, n), where x is the chunk.
RunningMaximum dilate_rows(const Halide::Func& image, const RowRun& run);

// The same for a step of 1, at a cost that does not grow with the count (van Herk, Gil and Werman). All runs
// that start in one strip share a row, so each is one scan up from that row and one down.
struct RowScans {
  RunningMaximum upper, lower;  // Over (c, x, y within the strip, the strip z, n). The second update scans.
  Halide::Func best;
};

// Strips start at row `top`, and are at most a run high.
RowScans scan_rows(const Halide::Func& image, const RowRun& run, const Halide::Expr& top,
                   const Halide::Expr& strip_rows);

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
