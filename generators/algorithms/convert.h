// Conversions between the types of tensors and the types that arithmetic is done in.
#ifndef HALOPS_ALGORITHMS_CONVERT_H
#define HALOPS_ALGORITHMS_CONVERT_H

#include <Halide.h>

namespace halops::algorithms {

// The bits of a float32 without its sign. They tell a NaN even where fast arithmetic assumes there is none.
Halide::Expr magnitude_bits(const Halide::Expr& value);
constexpr int32_t kInfinityBits = 0x7F800000;

// Keeps every bit even in the source code that Halide writes for some GPUs, where a literal is a float32.
Halide::Expr real_constant(Halide::Type type, double value);

Halide::Expr widened(Halide::Type type, const Halide::Expr& value);

// Rounds to nearest even. Integers saturate. A half type comes back as its bits, in a uint16.
Halide::Expr narrowed(Halide::Type type, const Halide::Expr& value);

// The nearest whole number to a float32 of magnitude below 2^22, in instructions that every CPU has.
Halide::Expr small_to_int32(const Halide::Expr& value);
Halide::Expr small_to_uint8(const Halide::Expr& value);

// An index for a Func to hold, and the index again, which is below `extent`. Halide would clamp a plain one
// at every use.
Halide::Expr as_stored_index(const Halide::Expr& index);
Halide::Expr stored_index(const Halide::Expr& stored, const Halide::Expr& extent);

}  // namespace halops::algorithms

#endif
