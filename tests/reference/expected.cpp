#include "reference/expected.h"

namespace halops::test {
namespace {

// The integers in a range, or else the one nearest to its ideal. The slack is the reference's own rounding.
Range whole(const Range& range) {
  constexpr double kSlack = 1e-9;
  const double nearest = std::rint(range.ideal);
  return {range.ideal, std::min(std::ceil(range.low - kSlack), nearest),
          std::max(std::floor(range.high + kSlack), nearest), range.taint};
}

}  // namespace

bool Range::holds(double result) const {
  const bool inside = low <= result && result <= high;
  switch (taint) {
    case Taint::kNone: return inside;
    case Taint::kPossible: return inside || !std::isfinite(result);
    case Taint::kNotFinite: return !std::isfinite(result);
    case Taint::kNan: return std::isnan(result);
  }
  return false;
}

Range with_float_error(const Sum& sum, halops_dtype dtype) {
  const double error = (dtype == HALOPS_FLOAT64 ? 1e-12 : kFloat32Error) * sum.magnitude;
  return {sum.value, sum.value - error, sum.value + error, sum.taint};
}

Range stored_as(halops_dtype dtype, const Range& range) {
  // Rounding an integer's bounds to nearest would widen them by up to a half.
  const Range bounds = is_float(dtype) ? range : whole(range);
  return {round_to(dtype, range.ideal), round_to(dtype, bounds.low), round_to(dtype, bounds.high),
          range.taint};
}

Range tolerated(const Sum& sum, halops_dtype dtype, int integer_error) {
  if (is_float(dtype)) return with_float_error(sum, dtype);
  return whole({sum.value, sum.value - integer_error, sum.value + integer_error});
}

bool Moved::holds(int64_t offset, Bits result) const {
  if (result == array.bits[offset]) return true;
  const auto tie = ties.find(offset);
  if (tie == ties.end()) return false;
  const std::vector<Bits>& choices = tie->second;
  return choices.empty() || std::find(choices.begin(), choices.end(), result) != choices.end();
}

}  // namespace halops::test
