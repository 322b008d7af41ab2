#include "operators/blocks/query.h"

#include "base/formula.h"
#include "base/validation.h"
#include "halops_depth_to_space_formula.h"
#include "halops_space_to_depth_formula.h"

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

ImageQuery query_depth_to_space(const halops_shape& x, const halops_block_options& options) {
  return query_blocks(halops_depth_to_space_formula, x, options);
}

ImageQuery query_space_to_depth(const halops_shape& x, const halops_block_options& options) {
  return query_blocks(halops_space_to_depth_formula, x, options);
}

}  // namespace halops::glue
