// Element types, and attribute values as elements of those types.
#ifndef HALOPS_SHAPES_NUMBERS_H
#define HALOPS_SHAPES_NUMBERS_H

#include <HalideRuntime.h>

#include <cstdint>

#include "halops/options.h"

namespace halops::glue {

// A bool is a uint8 to a kernel.
halide_type_t element_type(halops_dtype dtype);
inline int64_t element_bytes(halops_dtype dtype) { return element_type(dtype).bytes(); }
bool is_floating(halops_dtype dtype);

// Zero if the number is unset.
double real_value(const halops_number& number);

struct Element {
  uint64_t bits;  // In the low bytes.
  double value;
};

// Floats round. A number that overflows one, or that an integer type cannot hold exactly, is refused.
Element to_element(const halops_number& number, halops_dtype dtype, const char* name);

}  // namespace halops::glue

#endif
