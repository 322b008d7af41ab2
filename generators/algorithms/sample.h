// Sampling an image at given positions, in three parts: where each output is (a grid, or theta), which
// patch of the image it reads with what weights, and the blend of that patch.
#ifndef HALOPS_ALGORITHMS_SAMPLE_H
#define HALOPS_ALGORITHMS_SAMPLE_H

#include <Halide.h>

#include <functional>
#include <optional>
#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

// A pixel's place within a patch.
inline const Halide::Var px("px"), py("py"), pz("pz");

// One value for each spatial axis, x first. There are two or three.
using PerAxis = std::vector<Halide::Expr>;

// Values of the halops_* types of the same names. Constants fold away.
struct SampleRule {
  Halide::Expr mode, padding_mode, grid_units, align_corners;
};

struct AffineGrid {
  Halide::Func along_x;  // Over (c, x, n).
  Halide::Func rows;     // The other terms, over (c, y, z, n).
  Halide::Func grid;
};

// theta times (x, y, z, 1), over (c, x, y, z, n) where c picks the coordinate.
// `linear` is over (column, row, n) and has `rank` columns; `translation` is over (row, n).
AffineGrid affine_grid(const Halide::Func& linear, const Halide::Func& translation, const Halide::Expr& rank,
                       const PerAxis& output_extents, const SampleRule& rule);

// How many pixels a grid's unit is, on one axis.
Halide::Expr pixels_to_unit(const Halide::Expr& extent, const SampleRule& rule);

// The position in pixels of a grid's value, on one axis.
Halide::Expr pixel_position(const Halide::Expr& coordinate, const Halide::Expr& output_index,
                            const Halide::Expr& extent, const SampleRule& rule);

// Most patches lie well inside the image, where they need no padding, and give each of their pixels some
// weight, so that no NaN has to be hidden. Such an ordinary patch has shorter formulas, which differ only in
// rounding. So has one that is all fill.
struct Shortcuts {
  bool may_hold_nan;
  int spare_pixels = 0;  // How many must follow an ordinary patch in its row.
};

// Booleans over (x, y, z, n), of which at most one holds. The formulas for neither are right for any patch,
// so a schedule may take them for false.
struct PatchKinds {
  Halide::Func is_ordinary, is_fill;
};

// The patch that an output reads lies wholly within the image: near an edge it is shifted inwards, and
// the padding shows only in its weights. So loads need no test, and neighbours can be loaded as one.
struct Footprint {
  // From where a patch starts on each axis to its offset in the image.
  using Locator = std::function<Halide::Expr(const PerAxis& starts)>;

  // With a `locator`, the image is at least a patch in size. Shortcuts need one, and a constant mode.
  Footprint(const Halide::Func& positions, const PerAxis& extents, const SampleRule& rule, Halide::Type real,
            const Locator& locator = {}, const std::optional<Shortcuts>& shortcuts = {});

  Halide::Expr place(int i) const;  // The start on axis i. With a locator, place 0 is the offset.
  // With `has_corners`, axis 0 has a slot for each of the four pixels, and axis 1 has no weights.
  Halide::Expr weight(int axis, const Halide::Expr& slot) const;
  Halide::Expr fill_weight() const;

  Halide::Func func;     // A tuple over (x, y, z, n).
  Halide::Func by_axis;  // Without a locator, what that is made from: the same code for each axis c.
  PerAxis sizes;         // The patch's extents.
  int slots;             // The most that a size can be.
  bool has_corners = false;

  // With shortcuts: what chooses the formulas of `func`, and what chooses those of the blend.
  std::optional<PatchKinds> when_located, when_blended;
};

// `patch` is over (px, py, pz, c, x, y, z, n), and the results over (c, x, y, z, n).
Halide::Func blend(const Halide::Func& patch, const Footprint& footprint, const Halide::Expr& fill,
                   Halide::Type output_type);
// For nearest, which keeps every bit.
Halide::Func pick(const Halide::Func& patch, const Footprint& footprint, const Halide::Expr& fill);

// What a schedule works with.
struct SampleStages {
  Halide::Func positions;
  Halide::Func footprint;
  Halide::Func patch;  // Or the words that it is loaded as.
  Halide::Func output;
  Halide::Func by_axis = {};
  PatchKinds when_located = {}, when_blended = {};
};

}  // namespace halops::algorithms

#endif
