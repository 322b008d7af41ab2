// grid_sample, affine_grid and affine_sample: where each output pixel looks.
#include <algorithm>
#include <cmath>

#include "reference/layout.h"
#include "reference/reference.h"
#include "reference/sampler.h"

namespace halops::test::reference {
namespace {

// A position takes about this many float32 operations, each on terms of a known magnitude.
constexpr double kRoundings = 4;

// Maps a spatial axis to the coordinate that stands for it in a grid or a theta, and back.
size_t coordinate_of(size_t axis, size_t axes, halops_grid_order order) {
  return order == HALOPS_GRID_ZYX ? axis : axes - 1 - axis;
}

double denormalized(double g, int64_t extent, bool align_corners) {
  const auto n = static_cast<double>(extent);
  return align_corners ? (g + 1) * (n - 1) / 2 : ((g + 1) * n - 1) / 2;
}

double normalized(int64_t index, int64_t extent, bool align_corners) {
  const auto i = static_cast<double>(index);
  const auto m = static_cast<double>(extent);
  if (extent == 1) return 0;
  return align_corners ? 2 * i / (m - 1) - 1 : (2 * i + 1) / m - 1;
}

const char* grid_layout_name(halops_grid_layout layout, size_t axes) {
  if (layout == HALOPS_GRID_FIRST) return axes == 2 ? "NCHW" : "NCDHW";
  return axes == 2 ? "NHWC" : "NDHWC";
}

// The offset of one row of the theta that serves an image.
int64_t theta_row(const Array& theta, int64_t image, size_t row) {
  return ((theta.shape[0] == 1 ? 0 : image) * theta.shape[1] + static_cast<int64_t>(row)) * theta.shape[2];
}

Position grid_position(double g, int64_t i, int64_t n, const halops_grid_sample_options& options) {
  if (options.grid_units == HALOPS_GRID_PIXELS) return {g, 0};
  if (options.grid_units == HALOPS_GRID_FLOW) {
    const double p = g + static_cast<double>(i);
    return {p, std::abs(round_to(HALOPS_FLOAT32, p) - p)};
  }
  const double p = denormalized(g, n, options.align_corners);
  const double magnitude = (std::abs(g) + 1) * static_cast<double>(options.align_corners ? n - 1 : n) / 2;
  return {p, is_exact_in_float32(p, magnitude) ? 0 : kRoundings * kFloat32Rounding * magnitude};
}

}  // namespace

Extents grid_sample_shape(const Extents& x, const Extents& grid, const halops_grid_sample_options& options) {
  const Layout points(grid_layout_name(options.grid_layout, grid.size() - 2), grid);
  return Layout(options.layout, x).with_spatial(x, points.spatial_extents());
}

Expected grid_sample(const Array& x, const Array& grid, const halops_grid_sample_options& options) {
  const Extents extents = Layout(options.layout, x.shape).spatial_extents();
  const Layout points(grid_layout_name(options.grid_layout, extents.size()), grid.shape);
  const Extents strides = points.spatial_strides();
  const int64_t image_stride = points.extent('N') == 1 ? 0 : points.stride('N');
  const int64_t coordinate_stride = points.stride('C');
  return sample(
      x, grid_sample_shape(x.shape, grid.shape, options), options,
      [&](int64_t image, const Extents& pixel, size_t axis) {
        const auto coordinate = static_cast<int64_t>(coordinate_of(axis, extents.size(), options.grid_order));
        const double g = grid.at(image * image_stride + coordinate * coordinate_stride + dot(pixel, strides));
        return grid_position(g, pixel[axis], extents[axis], options);
      });
}

Extents affine_grid_shape(const Extents& theta, const halops_affine_grid_options& options) {
  Extents shape = entries(options.sizes);
  shape.insert(options.grid_layout == HALOPS_GRID_FIRST ? shape.begin() : shape.end(), theta[1]);
  shape.insert(shape.begin(), theta[0]);
  return shape;
}

Expected affine_grid(const Array& theta, const halops_affine_grid_options& options) {
  const Extents sizes = entries(options.sizes);
  const size_t axes = sizes.size();
  const bool first = options.grid_layout == HALOPS_GRID_FIRST;
  Computed grid;
  for_each_index(affine_grid_shape(theta.shape, options), [&](const Extents& index) {
    int64_t entry = theta_row(theta, index[0], first ? index[1] : index.back());
    Sum sum;
    for (size_t column = 0; column < axes; ++column) {
      const size_t axis = coordinate_of(column, axes, HALOPS_GRID_XYZ);
      const double along = normalized(index[axis + (first ? 2 : 1)], sizes[axis], options.align_corners);
      sum.add(Sum::of(theta.at(entry++)), along, along == 0 ? Taint::kPossible : Taint::kNan);
    }
    sum.add(Sum::of(theta.at(entry)), 1, Taint::kNan);
    grid.push_back(stored_as(HALOPS_FLOAT32, with_float_error(sum, HALOPS_FLOAT32)));
  });
  return grid;
}

Extents affine_sample_shape(const Extents& x, const halops_affine_sample_options& options) {
  const Layout layout(options.layout, x);
  return layout.with_spatial(x, layout.spatial(entries(options.sizes)));
}

Expected affine_sample(const Array& x, const Array& theta, const halops_affine_sample_options& options) {
  const Layout layout(options.layout, x.shape);
  const Extents extents = layout.spatial_extents();
  const Extents sizes = layout.spatial(entries(options.sizes));
  const size_t axes = sizes.size();
  const bool in_pixels = options.grid_units == HALOPS_GRID_PIXELS;

  const auto locate = [&](int64_t image, const Extents& pixel, size_t axis) -> Position {
    int64_t entry = theta_row(theta, image, coordinate_of(axis, axes, options.grid_order));
    double g = 0;
    double magnitude = 1;
    for (size_t column = 0; column < axes; ++column) {
      const size_t along = coordinate_of(column, axes, options.grid_order);
      const auto index = static_cast<double>(pixel[along]);
      const double factor = theta.at(entry++);
      g += factor * (in_pixels ? index : normalized(pixel[along], sizes[along], options.align_corners));
      magnitude += std::abs(factor) * (in_pixels ? index : 1);
    }
    // Where the products can overflow, the order of the sum decides even its sign.
    if (magnitude > highest(HALOPS_FLOAT32) / 2) return {0, INFINITY};
    g += theta.at(entry);
    magnitude += std::abs(theta.at(entry));
    const double error = kRoundings * kFloat32Rounding * magnitude;
    if (in_pixels) return {g, error};
    return {denormalized(g, extents[axis], options.align_corners),
            error * static_cast<double>(extents[axis]) / 2};
  };

  halops_grid_sample_options sampling{};
  sampling.layout = options.layout;
  sampling.mode = options.mode;
  sampling.padding_mode = options.padding_mode;
  sampling.fill = options.fill;
  sampling.out_dtype = options.out_dtype;
  sampling.align_corners = options.align_corners;
  return sample(x, affine_sample_shape(x.shape, options), sampling, locate);
}

}  // namespace halops::test::reference
