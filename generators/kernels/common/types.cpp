#include "kernels/common/types.h"

#include <algorithm>
#include <array>

#include "algorithms/convert.h"

namespace halops::generators {

using namespace Halide;
using namespace algorithms;

namespace {

// In the order of halops_dtype.
const std::array<Type, HALOPS_FLOAT64 + 1> kTypes = {Handle(),  Bool(),     Int(8),    UInt(8),  Int(16),
                                                     UInt(16),  Int(32),    UInt(32),  Int(64),  UInt(64),
                                                     Float(16), BFloat(16), Float(32), Float(64)};

bool converts_natively(Type type, const Target& target) {
  return type == Float(16) && !target.has_gpu_feature() &&
         target.features_any_of({Target::F16C, Target::ARMFp16});
}

}  // namespace

Type type_of(halops_dtype dtype) { return kTypes.at(dtype); }

halops_dtype dtype_of(Type type) {
  return static_cast<halops_dtype>(std::find(kTypes.begin(), kTypes.end(), type) - kTypes.begin());
}

Type stored(Type type) { return type.is_float() && type.bits() == 16 ? UInt(16) : type; }

Expr float_of(Type type, const Expr& bits, const Target& target) {
  // Within wide lanes, shifts are cheaper than narrowing and widening again.
  if (const int spare = bits.type().bits() - type.bits(); spare > 0 && type != Float(16)) {
    if (type.is_bfloat()) return reinterpret<float>(bits << spare);
    return cast<float>(type.is_int() ? reinterpret<int32_t>(bits << spare) >> spare
                                     : reinterpret<int32_t>(bits));
  }
  const Expr element = reinterpret(type, cast(UInt(type.bits()), bits));
  return converts_natively(type, target) ? cast<float>(element) : widened(Float(32), element);
}

Expr element_of(Type type, const Expr& value, const Target& target) {
  if (converts_natively(type, target)) return reinterpret<uint16_t>(cast(type, value));
  if (type.is_float()) return narrowed(type, value);
  constexpr float kPastInt32 = 0x1p31F;
  if (type == Int(32)) {
    const Expr within = strict_float(clamp(value, -kPastInt32, std::nextafter(kPastInt32, 0.0F)));
    return select(strict_float(value >= kPastInt32), type.max(), cast(type, round(within)));
  }
  const Expr whole =
      small_to_int32(strict_float(clamp(value, cast<float>(type.min()), cast<float>(type.max()))));
  // These narrowings change nothing, but are one instruction each.
  return saturating_cast(type, type.bits() == 8 ? saturating_cast<int16_t>(whole) : whole);
}

}  // namespace halops::generators
