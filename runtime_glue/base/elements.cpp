#include "base/elements.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/refusal.h"

namespace halops::glue {
namespace {

struct TypeInfo {
  const char* name;
  halide_type_code_t code;
  int bits;
  int exponent_bits = 0;
};

constexpr std::array<TypeInfo, HALOPS_FLOAT64 + 1> kTypes = {{
    {"unknown", halide_type_uint, 0},
    {"bool", halide_type_uint, 8},
    {"int8", halide_type_int, 8},
    {"uint8", halide_type_uint, 8},
    {"int16", halide_type_int, 16},
    {"uint16", halide_type_uint, 16},
    {"int32", halide_type_int, 32},
    {"uint32", halide_type_uint, 32},
    {"int64", halide_type_int, 64},
    {"uint64", halide_type_uint, 64},
    {"float16", halide_type_float, 16, 5},
    {"bfloat16", halide_type_bfloat, 16, 8},
    {"float32", halide_type_float, 32, 8},
    {"float64", halide_type_float, 64, 11},
}};

const TypeInfo& info(halops_dtype dtype) { return kTypes[dtype > 0 && dtype <= HALOPS_FLOAT64 ? dtype : 0]; }

// Rounds once, to nearest even, to any IEEE binary format.
Element to_float(double value, const TypeInfo& type) {
  const int fraction_bits = type.bits - 1 - type.exponent_bits;
  const int bias = (1 << (type.exponent_bits - 1)) - 1;
  const uint64_t sign = static_cast<uint64_t>(std::signbit(value)) << (type.bits - 1);
  const uint64_t infinity = ((uint64_t{1} << type.exponent_bits) - 1) << fraction_bits;
  if (std::isnan(value)) return {sign | infinity | uint64_t{1} << (fraction_bits - 1), value};
  if (std::isinf(value)) return {sign | infinity, value};

  const int exponent = std::clamp(value == 0 ? -bias : std::ilogb(value), 1 - bias, bias + 1);
  const double significand = std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent));
  const double rounded = std::ldexp(significand, exponent - fraction_bits);
  if (rounded >= std::ldexp(1.0, bias + 1)) {
    return {sign | infinity, std::copysign(std::numeric_limits<double>::infinity(), value)};
  }
  // The significand's leading bit, which a denormal lacks, adds the last 1 to the exponent.
  const uint64_t magnitude =
      (static_cast<uint64_t>(exponent + bias - 1) << fraction_bits) + static_cast<uint64_t>(significand);
  return {sign | magnitude, std::copysign(rounded, value)};
}

Element to_integer(const halops_number& number, halops_dtype dtype, const char* name) {
  const TypeInfo& type = info(dtype);
  const double value = real_value(number);
  const bool is_signed = type.code == halide_type_int;
  const uint64_t mask = ~uint64_t{0} >> (64 - type.bits);
  const uint64_t most = dtype == HALOPS_BOOL ? 1 : mask >> static_cast<int>(is_signed);
  const uint64_t most_negative = is_signed ? most + 1 : 0;

  const bool is_whole =
      number.kind != HALOPS_NUMBER_REAL || (value == std::trunc(value) && std::fabs(value) < 0x1p64);
  uint64_t magnitude = 0;
  if (number.kind == HALOPS_NUMBER_UINT) magnitude = number.as.uint64;
  if (number.kind == HALOPS_NUMBER_INT)
    magnitude = (value < 0 ? ~uint64_t{0} : 1) * static_cast<uint64_t>(number.as.int64);
  if (number.kind == HALOPS_NUMBER_REAL && is_whole) magnitude = static_cast<uint64_t>(std::fabs(value));
  if (!is_whole || magnitude > (value < 0 ? most_negative : most)) {
    refuse(name, " is ", value, ", expected a whole number from ", is_signed ? "-" : "", most_negative,
           " to ", most, " for ", type.name);
  }
  return {(value < 0 ? 0 - magnitude : magnitude) & mask, value};
}

}  // namespace

halide_type_t element_type(halops_dtype dtype) {
  return {info(dtype).code, static_cast<uint8_t>(info(dtype).bits)};
}

bool is_floating(halops_dtype dtype) { return info(dtype).exponent_bits > 0; }

halops_dtype bits_dtype(int64_t bytes) {
  return bytes == 1 ? HALOPS_UINT8 : bytes == 2 ? HALOPS_UINT16 : bytes == 4 ? HALOPS_UINT32 : HALOPS_UINT64;
}

double lowest_value(halops_dtype dtype) {
  const TypeInfo& type = info(dtype);
  if (!is_floating(dtype)) return type.code == halide_type_int ? -std::ldexp(1.0, type.bits - 1) : 0;
  const int fraction_bits = type.bits - 1 - type.exponent_bits;
  return -std::ldexp(2 - std::ldexp(1.0, -fraction_bits), (1 << (type.exponent_bits - 1)) - 1);
}

double real_value(const halops_number& number) {
  switch (number.kind) {
    case HALOPS_NUMBER_REAL: return number.as.real;
    case HALOPS_NUMBER_INT: return static_cast<double>(number.as.int64);
    case HALOPS_NUMBER_UINT: return static_cast<double>(number.as.uint64);
    default: return 0;
  }
}

Element to_element(const halops_number& number, halops_dtype dtype, const char* name) {
  if (!is_floating(dtype)) return to_integer(number, dtype, name);
  const double value = real_value(number);
  const Element element = to_float(value, info(dtype));
  if (std::isinf(element.value) && !std::isinf(value))
    refuse(name, " is ", value, ", expected a number that ", info(dtype).name, " holds, or an infinity");
  return element;
}

uint64_t bits_of(double value, halops_dtype dtype) {
  return to_element({HALOPS_NUMBER_REAL, {value}}, dtype, "a value").bits;
}

}  // namespace halops::glue

size_t halops_dtype_size(halops_dtype dtype) { return halops::glue::info(dtype).bits / 8; }

const char* halops_dtype_name(halops_dtype dtype) { return halops::glue::info(dtype).name; }
