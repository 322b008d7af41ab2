// affine_grid.
#include "operators/common/planners.h"
#include "operators/sample/query.h"
#include "operators/sample/theta.h"

namespace halops::glue {
namespace {

Work plan(const Operands& call, const halops_affine_grid_options& options, halops_dtype dtype,
          const Machine& machine) {
  const ImageQuery query = query_affine_grid(call[kInput].shape, options);
  require_float32(call, kInput);
  if (!call.expect_output(query.output, dtype)) return {};
  const Theta theta(call[kInput], query.layout.spatial_rank());
  const Image grid(call[kOutput], query.layout);

  contracts::GridArguments arguments;
  arguments.theta = theta.arguments(kInput, HALOPS_GRID_XYZ);
  arguments.align_corners = options.align_corners;
  arguments.output_extents = extents_of(grid);
  arguments.output = {kOutput, dtype, {grid.channels, grid.x(), grid.y(), grid.z()}};
  const Axes batch = {joint_axis(theta.batch, grid.batch)};

  const int64_t bytes = element_bytes(dtype);
  const bool has_dense_rows = grid.x().stride == bytes || (grid.channels.stride == bytes &&
                                                           grid.x().stride == grid.channels.extent * bytes);
  if (const auto kernel = machine.find(contracts::affine_grid, {}, grid.x().extent);
      kernel && has_dense_rows) {
    if (Step step(kernel, arguments, batch); step.fits()) return only(std::move(step));
  }
  return only(fitted({machine.require(contracts::affine_grid_general), arguments, batch}));
}

}  // namespace

void plan_affine_grid(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::affine_grid, plan, parts, options, machine);
}

}  // namespace halops::glue
