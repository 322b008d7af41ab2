// Tensors as the plan sees them: extents and strides in bytes, which fold to a few canonical axes.
#ifndef HALOPS_EXECUTION_AXES_H
#define HALOPS_EXECUTION_AXES_H

#include <array>
#include <cstdint>
#include <vector>

#include "halops/types.h"
#include "shapes/layout.h"

namespace halops::glue {

// The tensors of a call. The second input is a grid, a theta, a filter or pad's value.
enum Role : int { kInput, kSecond, kOutput, kRoles };

// An axis of one tensor.
struct Dim {
  int64_t extent = 1;
  int64_t stride = 0;

  // Whether its elements, of this size, follow each other without a gap.
  bool is_dense(int64_t element_bytes) const { return extent == 1 || stride == element_bytes; }
};

// An axis along which all of a call's tensors advance together.
struct Axis {
  int64_t extent = 1;
  std::array<int64_t, kRoles> stride = {};

  Dim of(Role role) const { return {extent, stride[role]}; }
  bool is_dense(int64_t element_bytes) const {
    return of(kInput).is_dense(element_bytes) && of(kOutput).is_dense(element_bytes);
  }
};
using Axes = std::vector<Axis>;

// An input with an extent of 1 serves every index of the output.
inline Axis joint_axis(Dim input, Dim output, Dim second = {}) {
  return {output.extent, {input.stride, second.stride, output.stride}};
}

// An axis with an extent of 1 gets a stride of 0.
Dim dim_of(const halops_tensor& tensor, int position);

struct Image {
  Image(const halops_tensor& tensor, const Layout& layout);

  const Dim& z() const { return space[0]; }
  const Dim& y() const { return space[1]; }
  const Dim& x() const { return space[2]; }

  Dim batch, channels, block;
  Spatial<Dim> space;
};

// Drops axes with one element, puts the output's innermost first, and merges what is contiguous everywhere.
Axes folded(Axes axes);

// Removes and returns the first axis, or one with a single element if there is none.
Axis take_innermost(Axes& axes);

// The axes that an image operator carries along: those within a pixel, and those around the image.
struct CarriedAxes {
  CarriedAxes(const Image& input, const Image& output, Dim second_batch = {});

  Axis inner;
  Axes outer;
};

}  // namespace halops::glue

#endif
