// Axes as extents and strides in bytes.
#ifndef HALOPS_BASE_DIMS_H
#define HALOPS_BASE_DIMS_H

#include <array>
#include <cstdint>
#include <vector>

namespace halops::glue {

// The tensors of a call. The second input is a grid, a theta, a filter, a UV plane or pad's value.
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

inline int64_t index_count(const Axes& axes) {
  int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.extent;
  return count;
}

inline int64_t divided_up(int64_t count, int64_t divisor) { return (count + divisor - 1) / divisor; }

}  // namespace halops::glue

#endif
