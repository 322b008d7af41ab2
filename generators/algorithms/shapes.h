// Each operator's shape formula. Images are N,C,D,H,W, and lists of spatial values are D,H,W.
// Each returns the fields of a ShapeResult.
#ifndef HALOPS_ALGORITHMS_SHAPES_H
#define HALOPS_ALGORITHMS_SHAPES_H

#include <Halide.h>

#include "algorithms/shape_formula.h"

namespace halops::algorithms {

struct ResizeRequest {
  Extents sizes;
  std::vector<Halide::Expr> scales;  // float64
  Halide::Expr by_sizes;
  Halide::Expr spatial_rank;
  Halide::Expr like;
  Halide::Expr keep_aspect_ratio;
};

struct ResizeShape {
  Halide::Func result;
  Halide::Func scale;  // The factor that each spatial axis was scaled by, before its extent was rounded.
};

ResizeShape resize_shape(const Extents& image, const ResizeRequest& request);

// For grid_sample, affine_grid and affine_sample. `points` are the grid's spatial extents, or `sizes`.
Halide::Func sample_shape(const Extents& image, const Halide::Expr& grid_batch, const Extents& points);

struct WindowRequest {
  Extents kernel, strides, dilations, before, after, output_padding;
  Halide::Expr filter_channels;  // Unknown if the filter serves every channel.
  Halide::Expr padding;
  Halide::Expr transposed;
};

// For dilation2d, erosion2d and window. The extents are followed by every pad before, then every pad after.
Halide::Func window_shape(const Extents& image, const WindowRequest& request);

// Unlike the others, this takes a tensor's axes as they are.
Halide::Func pad_shape(const Extents& input, const Extents& before, const Extents& after,
                       const Halide::Expr& mode);

Halide::Func depth_to_space_shape(const Extents& image, const Halide::Expr& block_size);
Halide::Func space_to_depth_shape(const Extents& image, const Halide::Expr& block_size);

struct FitRequest {
  Extents sizes;  // H, W.
  Halide::Expr fit;
  Halide::Expr shorter_side, pad_multiple;  // 0 for none.
  Halide::Expr enlarges;
};

// For one image of preprocess, from its H and W. Gives the H and W that it is resized to, then the output's.
Halide::Func preprocess_shape(const Extents& image, const FitRequest& request);

}  // namespace halops::algorithms

#endif
