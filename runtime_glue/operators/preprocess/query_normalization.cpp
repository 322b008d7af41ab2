#include "operators/preprocess/query_normalization.h"

#include <cmath>
#include <limits>

#include "base/elements.h"
#include "base/refusal.h"
#include "base/validation.h"
#include "halops/shapes.h"
#include "operators/common/descriptor.h"

namespace halops::glue {
namespace {

constexpr double kLetterboxGray = 114;

double entry(const char* name, const halops_reals& list, int64_t channels, int64_t channel,
             double by_default) {
  if (list.count > 1 && list.count != channels)
    refuse(name, " has ", list.count, " entries, expected one, or one for each of the output's ", channels,
           " channels");
  return list.count == 0 ? by_default : list.values[list.count == 1 ? 0 : channel];
}

bool is_normal_float(double value) {
  return std::fabs(value) >= std::numeric_limits<float>::min() &&
         std::fabs(value) <= std::numeric_limits<float>::max();
}

bool is_given(const halops_number& number) { return number.kind != HALOPS_NUMBER_UNSET; }

halops_dtype checked_dtype(halops_dtype dtype) {
  if (dtype != HALOPS_FLOAT32 && dtype != HALOPS_FLOAT16 && dtype != HALOPS_INT8 && dtype != HALOPS_UINT8)
    refuse("out_dtype is ", halops_dtype_name(dtype), ", expected float32, float16, int8 or uint8");
  return dtype;
}

double settle_quant_scale(const halops_preprocess_options& options, double scale) {
  if (is_given(options.quant_scale)) {
    const double given = real_value(options.quant_scale);
    if (given <= 0 || !is_normal_float(given))
      refuse("quant_scale is ", given, ", expected a positive float32");
    return given;
  }
  if (options.out_dtype == HALOPS_INT8 || is_given(options.scale) || options.mean.count > 0 ||
      options.std.count > 0 || options.zero_point != 0) {
    refuse("quant_scale is not given, expected the model's with out_dtype ",
           halops_dtype_name(options.out_dtype),
           "; only uint8 with no scale, mean, std or zero_point needs none");
  }
  return scale;
}

}  // namespace

Normalization::Normalization(const halops_preprocess_options& options)
    : channels(options.out_format == HALOPS_GRAY ? 1 : 3),
      dtype(checked_dtype(descriptors::preprocess.output_dtype(HALOPS_UINT8, &options))) {
  const double scale = is_given(options.scale) ? real_value(options.scale) : 1.0 / UINT8_MAX;
  for (int64_t channel = 0; channel < channels; ++channel) {
    const double mean = entry("mean", options.mean, channels, channel, 0);
    const double deviation = entry("std", options.std, channels, channel, 1);
    const double gain = scale / deviation;
    const double farthest = std::fabs(mean / scale) + UINT8_MAX;
    if (!is_normal_float(gain) || !is_normal_float(farthest) || !is_normal_float(2 * farthest * gain)) {
      refuse("scale is ", scale, ", mean ", mean, " and std ", deviation,
             ", expected a scale and a std other than 0, and results that float32 holds");
    }
    centres[channel] = static_cast<float>(mean / scale);
    gains[channel] = static_cast<float>(gain);

    const double level = entry("pad_value", options.pad_value, channels, channel,
                               options.fit == HALOPS_FIT_LETTERBOX ? kLetterboxGray : 0);
    if (level < 0 || level > UINT8_MAX || level != std::floor(level))
      refuse("pad_value has ", level, ", expected a whole number from 0 to 255");
    padding[channel] = static_cast<uint8_t>(level);
  }
  if (is_floating(dtype)) {
    if (!is_given(options.quant_scale) && options.zero_point == 0) return;
    refuse(is_given(options.quant_scale) ? "quant_scale" : "zero_point", " is given with out_dtype ",
           halops_dtype_name(dtype), ", expected out_dtype int8 or uint8");
  }
  quant_scale = static_cast<float>(settle_quant_scale(options, scale));
  const int lowest = dtype == HALOPS_INT8 ? INT8_MIN : 0;
  check_range("zero_point", options.zero_point, lowest, lowest + UINT8_MAX);
  zero_point = static_cast<int32_t>(options.zero_point);
}

bool Normalization::keeps_levels() const {
  for (int64_t channel = 0; channel < channels; ++channel) {
    if (centres[channel] != 0 || gains[channel] != quant_scale) return false;
  }
  return dtype == HALOPS_UINT8 && zero_point == 0;
}

}  // namespace halops::glue
