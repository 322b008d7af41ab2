#include "support/compare.h"

#include <cmath>

#include "support/text.h"

namespace halops::test {
namespace {

// Rounding a 2x2 mean's halves up gives 0.125, and truncating 0.5. Chance alone stays ten times lower.
constexpr double kLargestBias = 0.05;
constexpr int64_t kFewestForBias = 50'000;

Extents index_of(int64_t offset, const Extents& shape) {
  Extents index = dense_strides(shape);
  for (size_t axis = 0; axis < shape.size(); ++axis) index[axis] = offset / index[axis] % shape[axis];
  return index;
}

std::string describe(const Range& range) {
  if (range.taint == Taint::kNan) return "NaN";
  if (range.taint == Taint::kNotFinite) return "NaN or infinity";
  if (range.low == range.high) return format_real(range.low);
  return format_real(range.ideal) + ", from " + format_real(range.low) + " to " + format_real(range.high);
}

}  // namespace

std::string describe_mismatch(const Array& result, const Expected& expected) {
  const auto* const moved = std::get_if<Moved>(&expected);
  const auto* const computed = std::get_if<Computed>(&expected);
  const auto size = static_cast<int64_t>(moved != nullptr ? moved->array.bits.size() : computed->size());
  if (result.size() != size) {
    return "the result has " + std::to_string(result.size()) + " elements, expected " + std::to_string(size);
  }
  int64_t first = 0;
  int64_t count = 0;
  for (int64_t offset = result.size() - 1; offset >= 0; --offset) {
    if (moved != nullptr ? moved->holds(offset, result.bits[offset])
                         : computed->at(offset).holds(result.at(offset))) {
      continue;
    }
    first = offset;
    ++count;
  }
  if (count == 0) return "";
  return std::to_string(count) + " of " + std::to_string(result.size()) +
         " elements are wrong; the first, at " + comma_list(index_of(first, result.shape)) + ", is " +
         format_real(result.at(first)) + ", expected " +
         (moved != nullptr ? "the bits of " + format_real(moved->array.at(first))
                           : describe(computed->at(first)));
}

std::string describe_bias(const Array& result, const Expected& expected) {
  const auto* const computed = std::get_if<Computed>(&expected);
  if (computed == nullptr || is_float(result.dtype)) return "";
  double total = 0;
  int64_t count = 0;
  for (int64_t offset = 0; offset < result.size(); ++offset) {
    // A wider range holds more than rounding: the error of a position, or of a division by alpha.
    const Range& range = (*computed)[offset];
    if (range.high - range.low > 2) continue;
    total += result.at(offset) - range.ideal;
    ++count;
  }
  if (count == 0) return "";
  const double bias = total / static_cast<double>(count);
  // The mean of fewer errors strays further by chance.
  const double chance =
      std::sqrt(std::max(1.0, static_cast<double>(kFewestForBias) / static_cast<double>(count)));
  return std::abs(bias) > kLargestBias * chance ? "rounding is biased by " + format_real(bias) : "";
}

}  // namespace halops::test
