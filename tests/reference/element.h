// One element of any type, as raw bits or as a double.
#ifndef HALOPS_TESTS_REFERENCE_ELEMENT_H
#define HALOPS_TESTS_REFERENCE_ELEMENT_H

#include <cstdint>

#include "halops/options.h"

namespace halops::test {

// The element's bytes, zero-extended.
using Bits = uint64_t;

int byte_width(halops_dtype dtype);
bool is_float(halops_dtype dtype);
Bits all_ones(halops_dtype dtype);

// The ends of the finite range.
double lowest(halops_dtype dtype);
double highest(halops_dtype dtype);

// The nearest value of the type, halves to even. Integers saturate, and floats overflow to infinity.
double round_to(halops_dtype dtype, double value);

double decode(halops_dtype dtype, Bits bits);
Bits encode(halops_dtype dtype, double value);
// Keeps every bit of a 64-bit integer. An unset number is zero.
Bits encode(halops_dtype dtype, const halops_number& number);

double value_or(const halops_number& number, double fallback);

inline halops_dtype output_type(halops_dtype input, halops_dtype out_dtype) {
  return out_dtype == HALOPS_DTYPE_UNSET ? input : out_dtype;
}

}  // namespace halops::test

#endif
