#include "algorithms/shape_formula.h"

namespace halops::algorithms {

using namespace Halide;

Expr known_if(const Expr& is_known, const Expr& extent) {
  return select(is_known, cast<int64_t>(extent), -1);
}

void ShapeFormula::require(const Expr& condition, ShapeFault fault, int axis, const Expr& given,
                           const Expr& expected) {
  faults_.emplace_back(!condition, Extents{static_cast<int>(fault), axis, given, expected});
}

void ShapeFormula::require_pixels(const Extents& image, const Extents& output) {
  Expr may_be_empty = cast<bool>(0);
  for (const Expr& extent : output) may_be_empty = may_be_empty || extent <= 0;
  for (int axis = kFirstSpatialAxis; axis < kImageAxes; ++axis) {
    require(image[axis] != 0 || may_be_empty, ShapeFault::kNothingToRead, axis, 0, 1);
  }
}

Func ShapeFormula::result(const Extents& extents, const Extents& more_values) {
  const Expr limit(kMaxExtent);
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    require(extents[axis] <= limit, ShapeFault::kExtentTooLarge, static_cast<int>(axis), extents[axis],
            limit);
  }
  Extents fields(4, Expr(int64_t{0}));
  for (auto fault = faults_.rbegin(); fault != faults_.rend(); ++fault) {
    for (size_t field = 0; field < fields.size(); ++field) {
      fields[field] = select(fault->first, cast<int64_t>(fault->second[field]), fields[field]);
    }
  }
  fields.insert(fields.end(), extents.begin(), extents.end());
  fields.insert(fields.end(), more_values.begin(), more_values.end());
  fields.resize(sizeof(ShapeResult) / sizeof(int64_t), Expr(int64_t{0}));

  const Var field("field");
  Func formula("formula");
  formula(field) = mux(field, fields);
  return formula;
}

}  // namespace halops::algorithms
