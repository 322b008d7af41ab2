// depth_to_space and space_to_depth: one copy between two views, in either direction.
#include <utility>

#include "operators/moves.h"
#include "operators/operators.h"
#include "shapes/numbers.h"
#include "shapes/queries.h"

namespace halops::glue {
namespace {

// The six axes that the deep tensor and the wide one have in common.
Axes block_axes(const Image& deep, Role deep_role, const Image& wide, const halops_block_options& options) {
  const Role wide_role = deep_role == kInput ? kOutput : kInput;
  const auto axis = [&](int64_t extent, int64_t deep_stride, int64_t wide_stride) {
    Axis joint{extent};
    joint.stride[deep_role] = deep_stride;
    joint.stride[wide_role] = wide_stride;
    return joint;
  };
  const int64_t block = options.block_size;
  const int64_t channels = wide.channels.extent;
  const bool dcr = options.mode == HALOPS_DCR;
  const int64_t per_column = deep.channels.stride * (dcr ? channels : 1);
  return {axis(wide.batch.extent, deep.batch.stride, wide.batch.stride),
          axis(channels, deep.channels.stride * (dcr ? 1 : block * block), wide.channels.stride),
          axis(deep.y().extent, deep.y().stride, wide.y().stride * block),
          axis(block, per_column * block, wide.y().stride),
          axis(deep.x().extent, deep.x().stride, wide.x().stride * block),
          axis(block, per_column, wide.x().stride)};
}

Steps plan_blocks(const Operands& call, const ImageQuery& query, Role deep_role,
                  const halops_block_options& options, halops_target target) {
  const halops_dtype dtype = call[kInput].dtype;
  if (!call.expect_output(query.output, dtype)) return {};
  const Image deep(call[deep_role], query.layout);
  const Image wide(call[deep_role == kInput ? kOutput : kInput], query.layout);
  return only(copy_step(block_axes(deep, deep_role, wide, options), element_bytes(dtype), target));
}

}  // namespace

Steps plan_depth_to_space(const Operands& call, const halops_block_options& options, halops_target target) {
  return plan_blocks(call, query_depth_to_space(call[kInput].shape, options), kInput, options, target);
}

Steps plan_space_to_depth(const Operands& call, const halops_block_options& options, halops_target target) {
  return plan_blocks(call, query_space_to_depth(call[kInput].shape, options), kOutput, options, target);
}

}  // namespace halops::glue
