#include "commands/preview.h"

#include <algorithm>

#include "refusal.h"
#include "text.h"

namespace halops::cli {
namespace {

// From a result's extents or strides.
std::vector<int64_t> in_hwc_order(const int64_t* axes, const Flags& flags) {
  if (parse_options<halops_preprocess_options>(flags).out_layout == HALOPS_NHWC)
    return {axes[1], axes[2], axes[3]};
  return {axes[2], axes[3], axes[1]};
}

}  // namespace

Shape preview_shape(halops_dtype dtype, const Shape& result, const Flags& flags) {
  const std::string subject = "the result is " + format_type(dtype, result);
  if (result[0] != 1) throw Refusal(subject, ", and a picture holds one image; write a .npy");
  if (dtype != HALOPS_UINT8) {
    throw Refusal(subject, ", and a picture needs --out-dtype=uint8; give that, or write a .npy");
  }
  return in_hwc_order(result.extents, flags);
}

Tensor preview_of(const View& result, const Flags& flags) {
  View pixels(result.data, result.dtype, in_hwc_order(result.shape.extents, flags));
  std::copy_n(in_hwc_order(result.strides, flags).begin(), 3, pixels.strides);
  if (parse_options<halops_preprocess_options>(flags).out_format == HALOPS_BGR) {
    pixels.data = pixels.elements<uint8_t>() + 2 * pixels.strides[2];
    pixels.strides[2] *= -1;
  }
  // Padding by nothing is the library's dense copy.
  auto nothing = defaults<halops_pad_options>();
  nothing.pads = ints({0, 0, 0, 0, 0, 0});
  return pad(pixels, nothing);
}

}  // namespace halops::cli
