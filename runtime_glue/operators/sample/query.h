// The queries of grid_sample, affine_sample and affine_grid.
#ifndef HALOPS_OPERATORS_SAMPLE_QUERY_H
#define HALOPS_OPERATORS_SAMPLE_QUERY_H

#include "base/layout.h"

namespace halops::glue {

ImageQuery query_grid_sample(const halops_shape& x, const halops_shape& grid,
                             const halops_grid_sample_options& options);
ImageQuery query_affine_sample(halops_shape x, const halops_shape& theta,
                               const halops_affine_sample_options& options);
// The layout's C is the axis of a position's coordinates.
ImageQuery query_affine_grid(const halops_shape& theta, const halops_affine_grid_options& options);
// The same for a grid that grid_sample has accepted.
Layout layout_of_grid(const halops_shape& grid, int spatial_rank, halops_grid_layout grid_layout);

}  // namespace halops::glue

#endif
