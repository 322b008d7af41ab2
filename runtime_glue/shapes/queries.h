// Each operator's query: it checks ranks, layouts and lists, then runs the generated formula.
// The result also holds the lists as they were understood, for the operator's plan to start from.
#ifndef HALOPS_SHAPES_QUERIES_H
#define HALOPS_SHAPES_QUERIES_H

#include <array>
#include <cstdint>

#include "halops/options.h"
#include "shapes/layout.h"

namespace halops::glue {

struct ImageQuery {
  Layout layout;
  halops_shape output;
};

struct ResizeQuery : ImageQuery {
  Spatial<double> scale;
  Spatial<double> step;
  std::array<Spatial<double>, 2> roi;
  halops_coordinates coordinates;  // Never unset.
};
ResizeQuery query_resize(halops_shape x, const halops_resize_options& options);

ImageQuery query_grid_sample(const halops_shape& x, const halops_shape& grid,
                             const halops_grid_sample_options& options);
ImageQuery query_affine_sample(halops_shape x, const halops_shape& theta,
                               const halops_affine_sample_options& options);
// The layout's C is the axis of a position's coordinates.
ImageQuery query_affine_grid(const halops_shape& theta, const halops_affine_grid_options& options);
// The same for a grid that grid_sample has accepted.
Layout layout_of_grid(const halops_shape& grid, int spatial_rank, halops_grid_layout grid_layout);

struct WindowQuery : ImageQuery {
  Spatial<int64_t> kernel, strides, dilations, before, after;
};
WindowQuery query_window(const halops_shape& x, const halops_window_options& options);
WindowQuery query_morphology(const halops_shape& x, const halops_shape& filter,
                             const halops_morphology_options& options);

struct PadQuery {
  halops_shape output;
  std::array<int64_t, HALOPS_MAX_RANK> before, after;
};
PadQuery query_pad(const halops_shape& x, const halops_pad_options& options);

ImageQuery query_depth_to_space(const halops_shape& x, const halops_block_options& options);
ImageQuery query_space_to_depth(const halops_shape& x, const halops_block_options& options);

}  // namespace halops::glue

#endif
