#include "reference/element.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace halops::test {
namespace {

constexpr int kFloat16FractionBits = 10;
constexpr int kFloat16MinExponent = -14;
constexpr Bits kFloat16Sign = 0x8000;
constexpr Bits kFloat16Infinity = 0x7C00;
constexpr Bits kFloat16Nan = 0x7E00;
constexpr int kBfloat16FractionBits = 7;
constexpr int kBfloat16MinExponent = -126;

template <typename To, typename From>
To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

bool is_signed_integer(halops_dtype dtype) {
  return dtype == HALOPS_INT8 || dtype == HALOPS_INT16 || dtype == HALOPS_INT32 || dtype == HALOPS_INT64;
}

double round_to_half(double value, int fraction_bits, int min_exponent, double largest) {
  if (!std::isfinite(value) || value == 0) return value;
  const double spacing = std::ldexp(1.0, std::max(std::ilogb(value), min_exponent) - fraction_bits);
  const double rounded = std::nearbyint(value / spacing) * spacing;
  return std::abs(rounded) > largest ? std::copysign(INFINITY, value) : rounded;
}

double decode_float16(Bits bits) {
  const Bits magnitude = bits & ~kFloat16Sign;
  if (magnitude > kFloat16Infinity) return NAN;
  const int binade = std::max(static_cast<int>(magnitude >> kFloat16FractionBits) - 1, 0);
  const auto significand = static_cast<double>(magnitude - (Bits(binade) << kFloat16FractionBits));
  const double value = magnitude == kFloat16Infinity
                           ? INFINITY
                           : std::ldexp(significand, binade + kFloat16MinExponent - kFloat16FractionBits);
  return (bits & kFloat16Sign) != 0 ? -value : value;
}

Bits encode_float16(double representable) {
  if (std::isnan(representable)) return kFloat16Nan;
  const Bits sign = std::signbit(representable) ? kFloat16Sign : 0;
  if (std::isinf(representable)) return sign | kFloat16Infinity;
  const int exponent = std::max(std::ilogb(representable), kFloat16MinExponent);
  const auto significand =
      static_cast<Bits>(std::ldexp(std::abs(representable), kFloat16FractionBits - exponent));
  return sign | ((Bits(exponent - kFloat16MinExponent) << kFloat16FractionBits) + significand);
}

}  // namespace

int byte_width(halops_dtype dtype) {
  switch (dtype) {
    case HALOPS_BOOL:
    case HALOPS_INT8:
    case HALOPS_UINT8: return 1;
    case HALOPS_INT16:
    case HALOPS_UINT16:
    case HALOPS_FLOAT16:
    case HALOPS_BFLOAT16: return 2;
    case HALOPS_INT32:
    case HALOPS_UINT32:
    case HALOPS_FLOAT32: return 4;
    default: return 8;
  }
}

bool is_float(halops_dtype dtype) {
  return dtype == HALOPS_FLOAT16 || dtype == HALOPS_BFLOAT16 || dtype == HALOPS_FLOAT32 ||
         dtype == HALOPS_FLOAT64;
}

Bits all_ones(halops_dtype dtype) { return ~Bits{0} >> (64 - 8 * byte_width(dtype)); }

double lowest(halops_dtype dtype) {
  if (is_float(dtype)) return -highest(dtype);
  return is_signed_integer(dtype) ? -highest(dtype) - 1 : 0;
}

double highest(halops_dtype dtype) {
  switch (dtype) {
    case HALOPS_BOOL: return 1;
    case HALOPS_FLOAT16: return 65504;
    case HALOPS_BFLOAT16: return 0x1.FEp127;
    case HALOPS_FLOAT32: return FLT_MAX;
    case HALOPS_FLOAT64: return DBL_MAX;
    default: return static_cast<double>(all_ones(dtype) >> (is_signed_integer(dtype) ? 1 : 0));
  }
}

double round_to(halops_dtype dtype, double value) {
  switch (dtype) {
    case HALOPS_FLOAT16:
      return round_to_half(value, kFloat16FractionBits, kFloat16MinExponent, highest(dtype));
    case HALOPS_BFLOAT16:
      return round_to_half(value, kBfloat16FractionBits, kBfloat16MinExponent, highest(dtype));
    case HALOPS_FLOAT32: return static_cast<float>(value);
    case HALOPS_FLOAT64: return value;
    default: return std::clamp(std::rint(value), lowest(dtype), highest(dtype));
  }
}

double decode(halops_dtype dtype, Bits bits) {
  switch (dtype) {
    case HALOPS_INT8: return static_cast<int8_t>(bits);
    case HALOPS_INT16: return static_cast<int16_t>(bits);
    case HALOPS_INT32: return static_cast<int32_t>(bits);
    case HALOPS_INT64: return static_cast<double>(static_cast<int64_t>(bits));
    case HALOPS_FLOAT16: return decode_float16(bits);
    case HALOPS_BFLOAT16: return bit_cast<float>(static_cast<uint32_t>(bits << 16));
    case HALOPS_FLOAT32: return bit_cast<float>(static_cast<uint32_t>(bits));
    case HALOPS_FLOAT64: return bit_cast<double>(bits);
    default: return static_cast<double>(bits);
  }
}

Bits encode(halops_dtype dtype, double value) {
  const double rounded = round_to(dtype, value);
  switch (dtype) {
    case HALOPS_FLOAT16: return encode_float16(rounded);
    case HALOPS_BFLOAT16: return bit_cast<uint32_t>(static_cast<float>(rounded)) >> 16;
    case HALOPS_FLOAT32: return bit_cast<uint32_t>(static_cast<float>(rounded));
    case HALOPS_FLOAT64: return bit_cast<Bits>(rounded);
    default: return static_cast<Bits>(static_cast<int64_t>(rounded)) & all_ones(dtype);
  }
}

Bits encode(halops_dtype dtype, const halops_number& number) {
  if (!is_float(dtype)) {
    if (number.kind == HALOPS_NUMBER_INT) return static_cast<Bits>(number.as.int64) & all_ones(dtype);
    if (number.kind == HALOPS_NUMBER_UINT) return number.as.uint64;
  }
  return encode(dtype, value_or(number, 0));
}

double value_or(const halops_number& number, double fallback) {
  switch (number.kind) {
    case HALOPS_NUMBER_REAL: return number.as.real;
    case HALOPS_NUMBER_INT: return static_cast<double>(number.as.int64);
    case HALOPS_NUMBER_UINT: return static_cast<double>(number.as.uint64);
    default: return fallback;
  }
}

}  // namespace halops::test
