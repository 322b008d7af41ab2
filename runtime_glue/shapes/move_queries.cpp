#include <algorithm>
#include <bitset>

#include "halops_depth_to_space_formula.h"
#include "halops_pad_formula.h"
#include "halops_space_to_depth_formula.h"
#include "shapes/formula.h"
#include "shapes/queries.h"
#include "shapes/validation.h"

namespace halops::glue {
namespace {

template <typename Formula>
ImageQuery query_blocks(Formula formula, const halops_shape& x, const halops_block_options& options) {
  const Layout layout(options.layout, x);
  layout.require_spatial_rank(2, 2);
  layout.require_no_block("this operator");
  if (layout.position(kChannelAxis) == Layout::kAbsent)
    refuse("layout is ", layout.name(), ", expected one with channels");
  check_range("block_size", options.block_size, 1);
  const auto output = evaluate(formula, {"block_size"}, layout.image_extents(x), options.block_size);
  return {layout, layout.with_image_extents(x, output.data())};
}

}  // namespace

PadQuery query_pad(const halops_shape& x, const halops_pad_options& options) {
  const bool all_axes = options.axes.count == 0;
  const int count = all_axes ? x.rank : options.axes.count;
  if (options.pads.count != 2 * count) {
    refuse("pads has ", options.pads.count, " entries, expected ", 2 * count, ": a before for each of ",
           count, " axes, then an after for each");
  }
  PadQuery query{x, {}, {}};
  std::bitset<HALOPS_MAX_RANK> seen;
  for (int i = 0; i < count; ++i) {
    int64_t axis = all_axes ? i : options.axes.values[i];
    check_range("axes", axis, -x.rank, x.rank - 1);
    if (axis < 0) axis += x.rank;
    if (seen[axis]) refuse("axes has axis ", axis, " twice, expected each at most once");
    seen.set(axis);
    query.before[axis] = options.pads.values[i];
    query.after[axis] = options.pads.values[count + i];
    check_range("pads", query.before[axis], -kMaxExtent);
    check_range("pads", query.after[axis], -kMaxExtent);
  }
  std::array<int64_t, HALOPS_MAX_RANK> extents{};
  std::copy_n(x.extents, x.rank, extents.begin());
  const auto output =
      evaluate(halops_pad_formula, {"pads", "01234567"}, extents, query.before, query.after, options.mode);
  std::copy_n(output.begin(), x.rank, query.output.extents);
  return query;
}

ImageQuery query_depth_to_space(const halops_shape& x, const halops_block_options& options) {
  return query_blocks(halops_depth_to_space_formula, x, options);
}

ImageQuery query_space_to_depth(const halops_shape& x, const halops_block_options& options) {
  return query_blocks(halops_space_to_depth_formula, x, options);
}

}  // namespace halops::glue
