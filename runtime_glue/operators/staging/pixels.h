// A window of some images, in a tensor or in a tile's scratch memory.
#ifndef HALOPS_OPERATORS_STAGING_PIXELS_H
#define HALOPS_OPERATORS_STAGING_PIXELS_H

#include <cstdlib>
#include <vector>

#include "base/elements.h"
#include "execution/task.h"
#include "tables/resize_axis.h"

namespace halops::glue {

using tables::IndexRange;

struct Pixels {
  Address at;
  halops_dtype dtype;
  Dim channels, x, y;
  Dim planes = {};  // The images that one tile takes together.

  int64_t bytes() const { return contracts::bytes_of(dtype); }
  int64_t row_elements() const { return channels.extent * x.extent; }
  int64_t elements() const { return row_elements() * y.extent; }

  bool has_dense_pixels() const { return channels.is_dense(bytes()); }
  // A row's interleaved channels follow each other without a gap.
  bool has_flat_rows() const { return has_dense_pixels() && x.is_dense(channels.extent * bytes()); }
  // Each channel has rows of its own, without a gap.
  bool has_planar_rows() const { return x.is_dense(bytes()); }
  // Its columns lie in memory as rows usually do.
  bool is_transposed() const {
    return y.extent > 1 && y.stride != 0 && std::abs(y.stride) < std::abs(x.stride);
  }

  Pixels columns(IndexRange range) const {
    return {at + range.begin * x.stride, dtype, channels, {range.size(), x.stride}, y, planes};
  }
  Pixels rows(IndexRange range) const {
    return {at + range.begin * y.stride, dtype, channels, x, {range.size(), y.stride}, planes};
  }
  // Some slices of a volume, as the planes.
  Pixels slices(const Dim& z, IndexRange range) const {
    return {at + range.begin * z.stride, dtype, channels, x, y, {range.size(), z.stride}};
  }
  // As `frame[..., ::-1]` is. Work that treats channels alike can take both of its tensors reversed.
  bool has_reversed_pixels() const { return channels.extent > 1 && channels.stride == -bytes(); }
  Pixels reversed() const {
    return {at + (channels.extent - 1) * channels.stride,
            dtype,
            {channels.extent, -channels.stride},
            x,
            y,
            planes};
  }
  Pixels transposed() const { return {at, dtype, channels, y, x, planes}; }

  // As a step's tensor of this role, which its link then binds to `at`.
  contracts::View<3> view(Role role) const { return {role, dtype, {channels, x, y}}; }
  contracts::View<2> flat_view(Role role) const { return {role, dtype, {{{row_elements(), bytes()}, y}}}; }
};

// The `outer` axes of a step within a tile.
inline Axes batch_of(const Pixels& input, const Pixels& output, Dim second = {}) {
  return {joint_axis(input.planes, output.planes, second)};
}

inline std::optional<Link> linked(std::optional<Step> step, const Pixels& input, const Pixels& output,
                                  Address second = {kSecond}) {
  if (!step || !step->fits()) return {};
  return Link{*std::move(step), {input.at, second, output.at}};
}

}  // namespace halops::glue

#endif
