#include "inputs/convert.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iterator>

#include "inputs/elements.h"
#include "refusal.h"
#include "size_limits.h"
#include "text.h"

namespace halops::cli {
namespace {

// Whether an element still means the same after its conversion.
using Survives = bool (*)(Scalar before, Scalar after);

// A position that overflows was far outside the image, and still is.
bool always(Scalar /*before*/, Scalar /*after*/) { return true; }
bool is_equal(Scalar before, Scalar after) { return before == after; }
bool is_only_rounded(Scalar before, Scalar after) { return std::isinf(before) == std::isinf(after); }

Tensor convert(const char* what, const Tensor& input, halops_dtype dtype, Survives survives) {
  if (input.dtype == dtype) return input;
  Tensor converted = checked_tensor(what, dtype, input.shape);
  std::copy(std::begin(input.strides), std::end(input.strides), converted.strides);
  for (size_t index = 0, count = input.element_count(); index < count; ++index) {
    const Scalar value = get_element(input, index);
    set_element(converted, index, value);
    if (!survives(value, get_element(converted, index))) {
      throw Refusal(what, " has the value ", std::setprecision(20), value, ", which ",
                    halops_dtype_name(dtype), " cannot hold",
                    dtype == HALOPS_BOOL ? "; expected 0 or 1" : "");
    }
  }
  return converted;
}

Tensor to_positions(const char* what, const Tensor& input) {
  if (input.dtype == HALOPS_BOOL) throw Refusal(what, " is bool, expected numbers");
  return convert(what, input, HALOPS_FLOAT32, always);
}

Tensor to_values(const char* what, const Tensor& input, halops_dtype dtype) {
  return convert(what, input, dtype, is_float(dtype) ? is_only_rounded : is_equal);
}

Tensor to_filter(const Tensor& input, halops_dtype image_dtype) {
  // Floats of rank 2 could as well be weights as a mask, and bools of rank 3 as well a mask as weights.
  const bool is_mask = input.shape.rank == 2;
  if (is_mask ? is_float(input.dtype) : input.dtype == HALOPS_BOOL) {
    throw Refusal("the filter is ", format_type(input.dtype, input.shape),
                  ", expected a bool or integer mask of rank 2, or weights of rank 3");
  }
  return is_mask ? to_values("the mask", input, HALOPS_BOOL) : to_values("the filter", input, image_dtype);
}

}  // namespace

Tensor convert_for_kind(InputKind kind, const Tensor& input, halops_dtype image_dtype) {
  switch (kind) {
    case InputKind::kGrid: return to_positions("the grid", input);
    case InputKind::kTheta: return to_positions("theta", input);
    case InputKind::kFilter: return to_filter(input, image_dtype);
    case InputKind::kPadValue: return to_values("the value tensor", input, image_dtype);
    case InputKind::kImage:
    case InputKind::kFrame: break;
  }
  return input;
}

}  // namespace halops::cli
