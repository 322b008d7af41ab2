// Element types, and attribute values as elements of those types.
#ifndef HALOPS_BASE_ELEMENTS_H
#define HALOPS_BASE_ELEMENTS_H

#include <HalideRuntime.h>

#include <cstdint>

#include "halops/options.h"

namespace halops::glue {

// A bool is a uint8 to a kernel.
halide_type_t element_type(halops_dtype dtype);
inline int64_t element_bytes(halops_dtype dtype) { return element_type(dtype).bytes(); }
bool is_floating(halops_dtype dtype);

// The unsigned integer as which an element of this size is moved.
halops_dtype bits_dtype(int64_t bytes);

// The lowest finite value.
double lowest_value(halops_dtype dtype);

// Zero if the number is unset.
double real_value(const halops_number& number);

struct Element {
  uint64_t bits;  // In the low bytes.
  double value;
};

// Floats round. A number that overflows one, or that an integer type cannot hold exactly, is refused.
Element to_element(const halops_number& number, halops_dtype dtype, const char* name);

// For a value that the type holds.
uint64_t bits_of(double value, halops_dtype dtype);

}  // namespace halops::glue

#endif
