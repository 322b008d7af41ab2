// Calls a generated shape formula, and puts its fault into words.
#ifndef HALOPS_BASE_FORMULA_H
#define HALOPS_BASE_FORMULA_H

#include <HalideRuntime.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/shape_result.h"

namespace halops::glue {

// An array, in the form that a generated function takes. Lives for one call.
class ListArgument {
 public:
  template <typename T, size_t kCount>
  explicit ListArgument(const std::array<T, kCount>& values)
      : ListArgument(values.data(), halide_type_of<T>(), kCount) {}
  explicit ListArgument(ShapeResult& result)
      : ListArgument(&result, halide_type_of<int64_t>(), sizeof result / sizeof(int64_t)) {}
  ListArgument(const ListArgument&) = delete;
  ListArgument& operator=(const ListArgument&) = delete;

  operator halide_buffer_t*() { return &buffer_; }

 private:
  ListArgument(const void* values, halide_type_t type, size_t count);

  halide_dimension_t dimension_;
  halide_buffer_t buffer_{};
};

template <typename Scalar>
Scalar formula_argument(Scalar value) {
  return value;
}

template <typename T, size_t kCount>
ListArgument formula_argument(const std::array<T, kCount>& values) {
  return ListArgument(values);
}

constexpr const char* kImageAxisNames = "NCDHW";

// What the caller calls the things that a fault is about.
struct Wording {
  const char* sized_by;                      // The argument that sets the output's extents.
  const char* axis_names = kImageAxisNames;  // One letter for each of the formula's axes.
  const char* window = "";                   // The argument that sets a window's taps.
  const char* input = "x";
};

void refuse_fault(const ShapeResult& result, const Wording& wording);

template <typename Formula, typename... Arguments>
ShapeResult result_of(Formula formula, const Arguments&... arguments) {
  ShapeResult result{};
  formula(formula_argument(arguments)..., ListArgument(result));
  return result;
}

template <typename Formula, typename... Arguments>
std::array<int64_t, kMaxShapeValues> evaluate(Formula formula, const Wording& wording,
                                              const Arguments&... arguments) {
  const ShapeResult result = result_of(formula, arguments...);
  refuse_fault(result, wording);
  return result.values;
}

}  // namespace halops::glue

#endif
