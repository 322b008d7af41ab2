// Conversions between the types of tensors and the types that arithmetic is done in.
#ifndef HALOPS_ALGORITHMS_CONVERT_H
#define HALOPS_ALGORITHMS_CONVERT_H

#include <Halide.h>

namespace halops::algorithms {

inline bool is_half(Halide::Type type) { return type.is_float() && type.bits() == 16; }

// Half types convert to and from float32 alone.
inline Halide::Expr widened(Halide::Type type, const Halide::Expr& value) {
  return cast(type, is_half(value.type()) ? Halide::cast<float>(value) : value);
}

// Integers round to nearest even and saturate.
inline Halide::Expr narrowed(Halide::Type type, const Halide::Expr& value) {
  if (type.is_float()) return cast(type, is_half(type) ? Halide::cast<float>(value) : value);
  return cast(type, round(clamp(value, cast(value.type(), type.min()), cast(value.type(), type.max()))));
}

// The same for a float32 of magnitude below 2^22, in instructions that every CPU has. Adding 1.5 * 2^23
// leaves no room for a fraction, so the sum's low bits are the rounded value.
inline Halide::Expr small_to_uint8(const Halide::Expr& value) {
  constexpr float kShift = 0x1.8p23F;
  constexpr int32_t kShiftBits = 0x4B400000;
  const Halide::Expr whole = Halide::reinterpret<int32_t>(strict_float(value + kShift)) - kShiftBits;
  return Halide::saturating_cast<uint8_t>(Halide::saturating_cast<int16_t>(whole));
}

}  // namespace halops::algorithms

#endif
