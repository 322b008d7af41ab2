#include "inputs/elements.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "refusal.h"

namespace halops::cli {
namespace {

// A 16-bit float in IEEE 754's encoding, which C++17 has no type for.
template <int FractionBits>
class Half {
 public:
  explicit Half(Scalar value)
      : bits_(static_cast<uint16_t>((std::signbit(value) ? kSign : 0) | encode(std::abs(value)))) {}

  explicit operator Scalar() const {
    const Scalar magnitude = decode(bits_ & ~kSign);
    return (bits_ & kSign) != 0 ? -magnitude : magnitude;
  }

 private:
  static constexpr int kSign = 0x8000;
  static constexpr int kBinade = 1 << FractionBits;  // How many values share an exponent.
  static constexpr int kInfinity = kSign - kBinade;
  static constexpr int kMinExponent = 2 - (1 << (14 - FractionBits));

  // The leading 1 of a normal number, and any carry out of rounding, add themselves to the exponent field.
  static int encode(Scalar magnitude) {
    if (std::isnan(magnitude)) return kInfinity | kBinade / 2;
    if (std::isinf(magnitude)) return kInfinity;
    const int exponent = std::max(std::ilogb(magnitude), kMinExponent);
    const auto significand = static_cast<int>(std::rint(std::ldexp(magnitude, FractionBits - exponent)));
    return std::min((exponent - kMinExponent) * kBinade + significand, kInfinity);
  }

  static Scalar decode(int bits) {
    if (bits > kInfinity) return std::numeric_limits<Scalar>::quiet_NaN();
    if (bits == kInfinity) return std::numeric_limits<Scalar>::infinity();
    const int binades = std::max(bits / kBinade - 1, 0);
    return std::ldexp(static_cast<Scalar>(bits - binades * kBinade), kMinExponent + binades - FractionBits);
  }

  uint16_t bits_;
};

// Calls `visit` with a typed pointer to the tensor's memory.
template <typename Visit>
auto with_elements(const View& tensor, Visit visit) {
  switch (tensor.dtype) {
    case HALOPS_INT8: return visit(tensor.elements<int8_t>());
    case HALOPS_BOOL:
    case HALOPS_UINT8: return visit(tensor.elements<uint8_t>());
    case HALOPS_INT16: return visit(tensor.elements<int16_t>());
    case HALOPS_UINT16: return visit(tensor.elements<uint16_t>());
    case HALOPS_INT32: return visit(tensor.elements<int32_t>());
    case HALOPS_UINT32: return visit(tensor.elements<uint32_t>());
    case HALOPS_INT64: return visit(tensor.elements<int64_t>());
    case HALOPS_UINT64: return visit(tensor.elements<uint64_t>());
    case HALOPS_FLOAT16: return visit(tensor.elements<Half<10>>());
    case HALOPS_BFLOAT16: return visit(tensor.elements<Half<7>>());
    case HALOPS_FLOAT32: return visit(tensor.elements<float>());
    case HALOPS_FLOAT64: return visit(tensor.elements<double>());
    default: throw Refusal("a tensor has the unknown type ", tensor.dtype);
  }
}

template <typename T>
void assign(T& element, Scalar value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    value = std::isnan(value) ? 0 : std::clamp<Scalar>(value, Limits::min(), Limits::max());
  }
  element = static_cast<T>(value);
}

}  // namespace

bool is_float(halops_dtype dtype) {
  return dtype == HALOPS_FLOAT16 || dtype == HALOPS_BFLOAT16 || dtype == HALOPS_FLOAT32 ||
         dtype == HALOPS_FLOAT64;
}

Scalar get_element(const View& tensor, size_t index) {
  return with_elements(tensor, [&](auto* elements) { return static_cast<Scalar>(elements[index]); });
}

void set_element(const View& tensor, size_t index, Scalar value) {
  if (tensor.dtype == HALOPS_BOOL) value = value >= 1 ? 1 : 0;
  with_elements(tensor, [&](auto* elements) { assign(elements[index], value); });
}

}  // namespace halops::cli
