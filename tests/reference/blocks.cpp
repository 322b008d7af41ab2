// depth_to_space and space_to_depth.
#include "reference/layout.h"
#include "reference/reference.h"

namespace halops::test::reference {
namespace {

// Calls `visit(spread offset, stacked offset)` for every element of the two forms of an image.
template <typename Visit>
void for_each_pair(const Extents& spread_shape, const halops_block_options& options, Visit visit) {
  const auto strides_of = [](const Layout& layout) {
    return Extents{layout.stride('N'), layout.stride('C'), layout.stride('H'), layout.stride('W')};
  };
  const Layout spread(options.layout, spread_shape);
  const Extents spread_strides = strides_of(spread);
  const Extents stacked_strides = strides_of({options.layout, space_to_depth_shape(spread_shape, options)});
  const int64_t b = options.block_size;
  const int64_t channels = spread.extent('C');
  Extents stacked;
  for_each_index(
      {spread.extent('N'), channels, spread.extent('H'), spread.extent('W')}, [&](const Extents& at) {
        const int64_t c = at[1];
        const int64_t u = at[2] % b;
        const int64_t v = at[3] % b;
        const int64_t channel = options.mode == HALOPS_DCR ? (u * b + v) * channels + c : (c * b + u) * b + v;
        stacked = {at[0], channel, at[2] / b, at[3] / b};
        visit(dot(at, spread_strides), dot(stacked, stacked_strides));
      });
}

}  // namespace

Extents depth_to_space_shape(const Extents& x, const halops_block_options& options) {
  const Layout layout(options.layout, x);
  const int64_t b = options.block_size;
  Extents shape = layout.with_spatial(x, {layout.extent('H') * b, layout.extent('W') * b});
  shape[layout.position('C')] /= b * b;
  return shape;
}

Extents space_to_depth_shape(const Extents& x, const halops_block_options& options) {
  const Layout layout(options.layout, x);
  const int64_t b = options.block_size;
  Extents shape = layout.with_spatial(x, {layout.extent('H') / b, layout.extent('W') / b});
  shape[layout.position('C')] *= b * b;
  return shape;
}

Expected depth_to_space(const Array& x, const halops_block_options& options) {
  Array y(x.dtype, depth_to_space_shape(x.shape, options));
  for_each_pair(y.shape, options, [&](int64_t spread, int64_t stacked) { y.bits[spread] = x.bits[stacked]; });
  return Moved{std::move(y)};
}

Expected space_to_depth(const Array& x, const halops_block_options& options) {
  Array y(x.dtype, space_to_depth_shape(x.shape, options));
  for_each_pair(x.shape, options, [&](int64_t spread, int64_t stacked) { y.bits[stacked] = x.bits[spread]; });
  return Moved{std::move(y)};
}

}  // namespace halops::test::reference
