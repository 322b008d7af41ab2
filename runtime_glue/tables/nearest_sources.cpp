// Nearest resize. A tie falls as the framework's arithmetic makes it fall, so each is repeated to the bit.
#include <algorithm>
#include <cmath>

#include "tables/resize_axis.h"

namespace halops::tables {
namespace {

// ONNX Runtime divides by the scale, in float32.
double onnx_position(const ResizeAxis& axis, halops_coordinates coordinates, int64_t i) {
  const auto index = static_cast<float>(i);
  const auto scale = static_cast<float>(axis.scale);
  const bool single = axis.output_extent == 1;
  switch (coordinates) {
    case HALOPS_HALF_PIXEL: return (index + 0.5F) / scale - 0.5F;
    case HALOPS_PYTORCH_HALF_PIXEL: return single ? 0 : (index + 0.5F) / scale - 0.5F;
    case HALOPS_ASYMMETRIC: return index / scale;
    case HALOPS_TF_HALF_PIXEL_FOR_NN: return (index + 0.5F) / scale;
    case HALOPS_ALIGN_CORNERS:
      return single ? 0
                    : index * static_cast<float>(axis.input_extent - 1) /
                          static_cast<float>(axis.output_extent - 1);
    default: return snapped(axis.position(coordinates, i));
  }
}

double onnx_index(double position, halops_nearest_rounding rounding) {
  constexpr double kTie = 1e-6;
  switch (rounding) {
    case HALOPS_ROUND_FLOOR: return std::floor(position);
    case HALOPS_ROUND_CEIL: return std::ceil(position);
    case HALOPS_ROUND_PREFER_CEIL: return std::floor(position + 0.5 + kTie);
    default: return std::ceil(position - 0.5 - kTie);
  }
}

// PyTorch and TensorFlow multiply by the step, in float32.
float training_position(const ResizeAxis& axis, halops_coordinates coordinates, int64_t i) {
  const auto index = static_cast<float>(i);
  const auto step = static_cast<float>(axis.step);
  if (coordinates == HALOPS_ASYMMETRIC) return index * step;
  if (coordinates == HALOPS_HALF_PIXEL) return (index + 0.5F) * step;
  if (axis.output_extent == 1) return 0;
  return index * (static_cast<float>(axis.input_extent - 1) / static_cast<float>(axis.output_extent - 1)) +
         0.5F;
}

}  // namespace

std::vector<int32_t> nearest_sources(const ResizeAxis& axis, const ResizeRule& rule, IndexRange outputs) {
  // Pillow steps from one position to the next, except in its 16-bit images.
  const bool accumulates = rule.like == HALOPS_LIKE_PILLOW && rule.dtype != HALOPS_UINT16;
  double running = axis.step / 2;
  const auto position = [&](int64_t i) -> double {
    switch (rule.like) {
      case HALOPS_LIKE_ONNX:
        return onnx_index(onnx_position(axis, rule.coordinates, i), rule.nearest_rounding);
      case HALOPS_LIKE_OPENCV: return static_cast<double>(i) * (1 / axis.scale);
      case HALOPS_LIKE_PILLOW: return accumulates ? running : (static_cast<double>(i) + 0.5) * axis.step;
      default: return training_position(axis, rule.coordinates, i);
    }
  };

  std::vector<int32_t> sources(outputs.size());
  const auto last = static_cast<double>(axis.input_extent - 1);
  for (int64_t i = accumulates ? 0 : outputs.begin; i < outputs.end; ++i, running += axis.step) {
    if (i >= outputs.begin)
      sources[i - outputs.begin] = static_cast<int32_t>(std::clamp(position(i), 0.0, last));
  }
  return sources;
}

}  // namespace halops::tables
