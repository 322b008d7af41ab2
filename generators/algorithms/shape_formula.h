// The vocabulary of shape formulas: int64 extents that may be unknown, and the conditions on them.
// Inputs are below 2^31 in magnitude, so a product of two cannot overflow.
#ifndef HALOPS_ALGORITHMS_SHAPE_FORMULA_H
#define HALOPS_ALGORITHMS_SHAPE_FORMULA_H

#include <Halide.h>

#include <vector>

#include "base/shape_result.h"

namespace halops::algorithms {

using Extents = std::vector<Halide::Expr>;

inline Halide::Expr known(const Halide::Expr& extent) { return extent >= 0; }

// `extent` where `is_known` holds, and unknown elsewhere.
Halide::Expr known_if(const Halide::Expr& is_known, const Halide::Expr& extent);

class ShapeFormula {
 public:
  // The first condition that fails is the one reported.
  void require(const Halide::Expr& condition, ShapeFault fault, int axis, const Halide::Expr& given,
               const Halide::Expr& expected);

  // Refuses to fill a non-empty `output` from an image with an empty spatial axis.
  void require_pixels(const Extents& image, const Extents& output);

  // The fields of a ShapeResult, in order, once every extent is seen to be within the limit.
  Halide::Func result(const Extents& extents, const Extents& more_values = {});

 private:
  std::vector<std::pair<Halide::Expr, Extents>> faults_;
};

}  // namespace halops::algorithms

#endif
