#include "reference/expected.h"

namespace halops::test {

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
  return {round_to(dtype, range.ideal), round_to(dtype, range.low), round_to(dtype, range.high), range.taint};
}

Range tolerated(const Sum& sum, halops_dtype dtype, int integer_error) {
  if (is_float(dtype)) return with_float_error(sum, dtype);
  const double nearest = std::rint(sum.value);
  return {sum.value, nearest - integer_error, nearest + integer_error};
}

bool Moved::holds(int64_t offset, Bits result) const {
  if (result == array.bits[offset]) return true;
  const auto tie = ties.find(offset);
  if (tie == ties.end()) return false;
  const std::vector<Bits>& choices = tie->second;
  return choices.empty() || std::find(choices.begin(), choices.end(), result) != choices.end();
}

}  // namespace halops::test
