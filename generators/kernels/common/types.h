// Element types as Halide's, and conversions in each target's own instructions.
#ifndef HALOPS_KERNELS_COMMON_TYPES_H
#define HALOPS_KERNELS_COMMON_TYPES_H

#include <Halide.h>

#include "halops/types.h"

namespace halops::generators {

Halide::Type type_of(halops_dtype dtype);
halops_dtype dtype_of(Halide::Type type);

// The type of a buffer. Half types pass as their bits, since a GPU's compiler may lack them.
Halide::Type stored(Halide::Type type);

// The bits of an element of this type, in the low end of an unsigned integer, as a float32.
Halide::Expr float_of(Halide::Type type, const Halide::Expr& bits, const Halide::Target& target);

// A float32 as a stored element. It rounds to nearest even, and integers saturate.
Halide::Expr element_of(Halide::Type type, const Halide::Expr& value, const Halide::Target& target);

}  // namespace halops::generators

#endif
