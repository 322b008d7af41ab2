#include "algorithms/convert.h"

#include <cmath>

namespace halops::algorithms {

using namespace Halide;

namespace {

// Half types are converted by their bits: where Halide emulates them, it turns a NaN into an infinity.
constexpr int kHalfSign = 0x8000;
constexpr int kFloat16Infinity = 0x7C00;
constexpr int kFloat16LeastNormal = 0x400;
constexpr int kFloat16LostBits = 13;
constexpr int kFloat16Rebias = (127 - 15) << 23;

bool is_half(Type type) { return type.is_float() && type.bits() == 16; }

Expr from_half(const Expr& half) {
  const Expr bits = cast<int32_t>(reinterpret<uint16_t>(half));
  if (half.type().is_bfloat()) return reinterpret<float>(cast<uint32_t>(bits) << 16);
  const Expr magnitude = bits & (kHalfSign - 1);
  const Expr moved = magnitude << kFloat16LostBits;
  const Expr subnormal = reinterpret<int32_t>(cast<float>(magnitude) * 0x1p-24F);
  const Expr wide = select(magnitude < kFloat16LeastNormal, subnormal,  //
                           magnitude < kFloat16Infinity, moved + kFloat16Rebias, moved | kInfinityBits);
  return reinterpret<float>(cast<uint32_t>(wide) | (cast<uint32_t>(bits & kHalfSign) << 16));
}

Expr shifted_to_nearest_even(const Expr& bits, int count) {
  return (bits + ((1 << (count - 1)) - 1) + ((bits >> count) & 1)) >> count;
}

Expr to_half(Type type, const Expr& value) {
  const Expr magnitude = min(magnitude_bits(value), kInfinityBits);
  Expr narrow = shifted_to_nearest_even(magnitude, 16);
  if (!type.is_bfloat()) {
    const Expr rebiased = magnitude - kFloat16Rebias;
    narrow = select(rebiased < (kFloat16LeastNormal << kFloat16LostBits),
                    small_to_int32(reinterpret<float>(magnitude) * 0x1p24F),
                    min(shifted_to_nearest_even(rebiased, kFloat16LostBits), kFloat16Infinity));
  }
  const Expr sign = (reinterpret<int32_t>(value) >> 16) & kHalfSign;
  return cast<uint16_t>(select(magnitude_bits(value) > kInfinityBits, kHalfSign - 1, narrow) | sign);
}

}  // namespace

Expr magnitude_bits(const Expr& value) { return reinterpret<int32_t>(value) & INT32_MAX; }

Expr real_constant(Type type, double value) {
  if (type != Float(64) || double{static_cast<float>(value)} == value) return cast(type, Expr(value));
  return reinterpret(type, Expr(Internal::reinterpret_bits<uint64_t>(value)));
}

Expr widened(Type type, const Expr& value) {
  return cast(type, is_half(value.type()) ? from_half(value) : value);
}

Expr narrowed(Type type, const Expr& value) {
  if (is_half(type)) return to_half(type, cast<float>(value));
  if (type.is_float()) return cast(type, value);
  const double highest = std::ldexp(1.0, type.bits() - static_cast<int>(type.is_int())) - 1;
  return cast(type,
              round(clamp(value, cast(value.type(), type.min()), real_constant(value.type(), highest))));
}

// Adding 1.5 * 2^23 leaves no room for a fraction, so the sum's low bits are the rounded value.
Expr small_to_int32(const Expr& value) {
  constexpr float kShift = 0x1.8p23F;
  constexpr int32_t kShiftBits = 0x4B400000;
  return reinterpret<int32_t>(strict_float(value + kShift)) - kShiftBits;
}

Expr small_to_uint8(const Expr& value) {
  return saturating_cast<uint8_t>(saturating_cast<int16_t>(small_to_int32(value)));
}

Expr as_stored_index(const Expr& index) { return reinterpret<float>(index); }

Expr stored_index(const Expr& stored, const Expr& extent) {
  return unsafe_promise_clamped(reinterpret<int32_t>(stored), 0, extent - 1);
}

}  // namespace halops::algorithms
