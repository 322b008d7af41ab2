// What a reference says about each output element, and how far the contract lets a result stray from it.
#ifndef HALOPS_TESTS_REFERENCE_EXPECTED_H
#define HALOPS_TESTS_REFERENCE_EXPECTED_H

#include <algorithm>
#include <cmath>
#include <map>
#include <variant>
#include <vector>

#include "reference/array.h"

namespace halops::test {

// What a NaN or an infinity among the taps does to a result. A later one outweighs an earlier one.
enum class Taint : uint8_t {
  kNone,
  kPossible,  // Its weight is next to zero, so it may or may not show.
  kNotFinite,
  kNan,
};

// A weighted sum of elements.
struct Sum {
  static Sum of(double element) {
    if (std::isnan(element)) return {0, 0, Taint::kNan};
    if (std::isinf(element)) return {0, 0, Taint::kNotFinite};
    return {element, std::abs(element), Taint::kNone};
  }

  void add(const Sum& term, double weight, Taint worst) {
    value += term.value * weight;
    magnitude = std::max(magnitude, term.magnitude);
    taint = std::max(taint, std::min(term.taint, worst));
  }

  double value = 0;      // Of the finite elements.
  double magnitude = 0;  // The largest finite one read.
  Taint taint = Taint::kNone;
};

// The contract's error for float32. A weight below it may be taken for zero.
constexpr double kFloat32Error = 1e-5;

// The worst taint that gets through a weight between these two.
inline Taint taint_through(double lightest, double heaviest) {
  if (lightest == 0 && heaviest == 0) return Taint::kNone;
  return lightest < kFloat32Error && heaviest > -kFloat32Error ? Taint::kPossible : Taint::kNan;
}

// A formula's value, and the closed range of acceptable results around it.
struct Range {
  static Range exactly(double value) {
    return {value, value, value, std::isnan(value) ? Taint::kNan : Taint::kNone};
  }
  static Range anything() { return {0, -INFINITY, INFINITY, Taint::kPossible}; }

  bool holds(double result) const;

  double ideal = 0;
  double low = 0;
  double high = 0;
  Taint taint = Taint::kNone;
};

// The contract's error for float arithmetic that ends in `dtype`.
Range with_float_error(const Sum& sum, halops_dtype dtype);
// The same for a float type. An integer is within `integer_error` of the sum itself, or with 0 the nearest.
Range tolerated(const Sum& sum, halops_dtype dtype, int integer_error);
// The range once rounded and saturated to `dtype`.
Range stored_as(halops_dtype dtype, const Range& range);

// The results of a move, whose every bit is fixed.
struct Moved {
  Array array;
  // The choices at offsets where a position's rounding decides. With none listed, anything goes.
  std::map<int64_t, std::vector<Bits>> ties = {};

  bool holds(int64_t offset, Bits result) const;
};

// The results of arithmetic.
using Computed = std::vector<Range>;

using Expected = std::variant<Moved, Computed>;

}  // namespace halops::test

#endif
