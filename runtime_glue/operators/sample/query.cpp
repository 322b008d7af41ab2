#include "operators/sample/query.h"

#include <string>

#include "base/formula.h"
#include "halops_sample_formula.h"

namespace halops::glue {
namespace {

bool may_equal(int64_t extent, int64_t expected) { return extent == HALOPS_UNKNOWN || extent == expected; }

// An image without a batch may come with a grid or theta that has none either.
bool has_rank_for(const halops_shape& operand, int batched_rank, const Layout& image) {
  return operand.rank == batched_rank ||
         (operand.rank == batched_rank - 1 && image.position(kBatchAxis) == Layout::kAbsent);
}

// Returns theta's batch.
int64_t check_theta(const halops_shape& theta, const Layout& image) {
  const int rows = image.spatial_rank();
  if (!has_rank_for(theta, 3, image) || !may_equal(theta.extents[theta.rank - 2], rows) ||
      !may_equal(theta.extents[theta.rank - 1], rows + 1)) {
    refuse("theta has shape ", theta, ", expected N,", rows, ",", rows + 1, " for ", rows, " spatial axes");
  }
  return theta.rank == 3 ? theta.extents[0] : 1;
}

ImageQuery sample(const Layout& layout, const halops_shape& x, int64_t grid_batch,
                  const Spatial<int64_t>& points) {
  const auto output = evaluate(halops_sample_formula, {"grid"}, layout.image_extents(x), grid_batch, points);
  return {layout, layout.with_image_extents(x, output.data())};
}

Layout sampled_layout(const char* name, const halops_shape& x) {
  Layout layout(name, x);
  layout.require_spatial_rank(2, 3);
  return layout;
}

}  // namespace

Layout layout_of_grid(const halops_shape& grid, int spatial_rank, halops_grid_layout grid_layout) {
  const std::string batch = grid.rank == spatial_rank + 2 ? "N" : "";
  const std::string space = spatial_rank == 2 ? "HW" : "DHW";
  return {(grid_layout == HALOPS_GRID_FIRST ? batch + "C" + space : batch + space + "C").c_str(), grid};
}

ImageQuery query_grid_sample(const halops_shape& x, const halops_shape& grid,
                             const halops_grid_sample_options& options) {
  const Layout layout = sampled_layout(options.layout, x);
  const int rank = layout.spatial_rank();
  ImageExtents extents{};
  if (has_rank_for(grid, rank + 2, layout))
    extents = layout_of_grid(grid, rank, options.grid_layout).image_extents(grid);
  if (!may_equal(extents[kChannelAxis], rank)) {
    const char* last = rank == 2 ? "N,H,W,2" : "N,D,H,W,3";
    const char* first = rank == 2 ? "N,2,H,W" : "N,3,D,H,W";
    refuse("grid has shape ", grid, ", expected ", last, ", or ", first, " with grid_layout=first");
  }
  return sample(layout, x, extents[kBatchAxis], {extents[2], extents[3], extents[4]});
}

ImageQuery query_affine_sample(halops_shape x, const halops_shape& theta,
                               const halops_affine_sample_options& options) {
  const Layout layout = sampled_layout(options.layout, x);
  if (options.grid_units == HALOPS_GRID_FLOW)
    refuse("grid_units is flow, expected normalized or pixels for a theta");
  const Spatial<int64_t> sizes = layout.sizes(options.sizes, x);
  return sample(layout, x, check_theta(theta, layout), sizes);
}

ImageQuery query_affine_grid(const halops_shape& theta, const halops_affine_grid_options& options) {
  const int rank = options.sizes.count;
  if (rank != 2 && rank != 3) refuse("sizes has ", rank, " entries, expected H,W or D,H,W");

  // A grid has the shape of a one-pixel image, with a channel for each coordinate, sampled at `sizes`.
  halops_shape pixel = {rank + 2, {}};
  const Layout layout = layout_of_grid(pixel, rank, options.grid_layout);
  const ImageExtents extents = {check_theta(theta, layout), rank, 1, 1, 1};
  pixel = layout.with_image_extents(pixel, extents.data());
  return sample(layout, pixel, 1, layout.sizes(options.sizes, pixel));
}

}  // namespace halops::glue
