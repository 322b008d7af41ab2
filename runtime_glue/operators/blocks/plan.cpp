// depth_to_space and space_to_depth: one copy between two views, in either direction.
#include <utility>

#include "base/elements.h"
#include "operators/blocks/query.h"
#include "operators/common/planners.h"
#include "operators/moves/copy.h"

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

template <auto Query, Role kDeep>
Work plan_blocks(const Operands& call, const halops_block_options& options, halops_dtype dtype,
                 const Machine& machine) {
  const ImageQuery query = Query(call[kInput].shape, options);
  if (!call.expect_output(query.output, dtype)) return {};
  const Image deep(call[kDeep], query.layout);
  const Image wide(call[kDeep == kInput ? kOutput : kInput], query.layout);
  return only(copy_step(block_axes(deep, kDeep, wide, options), element_bytes(dtype), machine));
}

}  // namespace

void plan_depth_to_space(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::depth_to_space, plan_blocks<query_depth_to_space, kInput>, parts, options, machine);
}

void plan_space_to_depth(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::space_to_depth, plan_blocks<query_space_to_depth, kOutput>, parts, options, machine);
}

}  // namespace halops::glue
