#include "base/axes.h"

#include <algorithm>
#include <cstdlib>

#include "base/elements.h"

namespace halops::glue {
namespace {

bool continues(const Axis& inner, const Axis& outer) {
  for (int role = 0; role < kRoles; ++role) {
    if (outer.stride[role] != inner.stride[role] * inner.extent) return false;
  }
  return inner.extent * outer.extent <= kMaxExtent;
}

}  // namespace

Dim dim_of(const halops_tensor& tensor, int position) {
  if (position == Layout::kAbsent) return {};
  const int64_t extent = tensor.shape.extents[position];
  return {extent, extent <= 1 ? 0 : tensor.strides[position] * element_bytes(tensor.dtype)};
}

Image::Image(const halops_tensor& tensor, const Layout& layout)
    : batch(dim_of(tensor, layout.position(kBatchAxis))),
      channels(dim_of(tensor, layout.position(kChannelAxis))),
      block(dim_of(tensor, layout.block_position())) {
  for (int i = 0; i < 3; ++i) space[i] = dim_of(tensor, layout.position(kFirstSpatialAxis + i));
}

Axes folded(Axes axes) {
  std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
    return std::abs(a.stride[kOutput]) < std::abs(b.stride[kOutput]);
  });
  size_t count = 0;
  for (const Axis& axis : axes) {
    if (axis.extent == 1) continue;
    if (count > 0 && continues(axes[count - 1], axis)) {
      axes[count - 1].extent *= axis.extent;
    } else {
      axes[count++] = axis;
    }
  }
  axes.resize(count);
  return axes;
}

Axis take_innermost(Axes& axes) {
  if (axes.empty()) return {};
  const Axis innermost = axes.front();
  axes.erase(axes.begin());
  return innermost;
}

CarriedAxes::CarriedAxes(const Image& input, const Image& output, Dim second_batch, Role leading)
    : outer(folded({joint_axis(input.batch, output.batch, second_batch),
                    joint_axis(input.channels, output.channels), joint_axis(input.block, output.block)})) {
  if ((leading == kInput ? input : output).x().extent == 1) leading = leading == kInput ? kOutput : kInput;
  const Dim& x = (leading == kInput ? input : output).x();
  const auto densest = std::min_element(outer.begin(), outer.end(), [&](const Axis& a, const Axis& b) {
    return std::abs(a.stride[leading]) < std::abs(b.stride[leading]);
  });
  if (densest == outer.end() || densest->stride[kSecond] != 0 || densest->stride[leading] == 0 ||
      std::abs(densest->stride[leading]) >= std::abs(x.stride))
    return;
  inner = *densest;
  outer.erase(densest);
}

}  // namespace halops::glue
