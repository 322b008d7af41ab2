#include "inputs/synthetic.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <string_view>
#include <vector>

#include "inputs/elements.h"
#include "size_limits.h"

namespace halops::cli {
namespace {

// The standard fixes this engine's sequence, but not that of any distribution.
class Random {
 public:
  uint64_t bits() { return engine_(); }
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

 private:
  std::mt19937_64 engine_;
};

void fill_uniform(const View& tensor, double low, double high) {
  Random random;
  for (size_t index = 0, count = tensor.element_count(); index < count; ++index) {
    set_element(tensor, index, random.uniform(low, high));
  }
}

void fill_bits(const View& tensor) {
  Random random;
  for (size_t at = 0, end = tensor.byte_count(); at < end; at += sizeof(uint64_t)) {
    const uint64_t bits = random.bits();
    std::memcpy(tensor.elements<char>() + at, &bits, std::min(sizeof bits, end - at));
  }
}

// One spatial axis of a grid, and of the image that it samples.
struct GridAxis {
  int64_t grid_extent;
  int64_t image_extent;
};

// Innermost first, which is the order x, y, z.
std::vector<GridAxis> grid_axes(const Shape& grid, const Shape& image,
                                const halops_grid_sample_options& options) {
  const bool coordinates_last = options.grid_layout == HALOPS_GRID_LAST;
  const int count = static_cast<int>(coordinates_last ? grid[grid.rank - 1] : grid[1]);
  const int grid_x = grid.rank - (coordinates_last ? 2 : 1);
  const std::string_view layout = options.layout != nullptr ? options.layout : "";
  std::vector<GridAxis> axes;
  for (int axis = 0; axis < count; ++axis) {
    const int image_axis =
        layout.empty() ? image.rank - 1 - axis : static_cast<int>(layout.find("WHD"[axis]));
    axes.push_back({grid[grid_x - axis], image[image_axis]});
  }
  return axes;
}

double normalized_position(int64_t index, int64_t extent, bool align_corners) {
  const int64_t span = align_corners ? std::max<int64_t>(extent - 1, 1) : extent;
  return static_cast<double>(2 * index + 1 - extent) / static_cast<double>(span);
}

double in_grid_units(double normalized, int64_t index, const GridAxis& axis,
                     const halops_grid_sample_options& options) {
  if (options.grid_units == HALOPS_GRID_NORMALIZED) return normalized;
  const auto extent = static_cast<double>(axis.image_extent);
  const double pixels = (normalized * (options.align_corners ? extent - 1 : extent) + extent - 1) / 2;
  return options.grid_units == HALOPS_GRID_FLOW ? pixels - static_cast<double>(index) : pixels;
}

}  // namespace

Tensor make_noise(halops_dtype dtype, const Shape& shape) {
  Tensor noise = checked_tensor("the input", dtype, shape);
  if (is_float(dtype)) {
    fill_uniform(noise, 0, 1);
  } else if (dtype == HALOPS_BOOL) {
    fill_uniform(noise, 0, 2);
  } else {
    fill_bits(noise);
  }
  return noise;
}

Tensor make_filter(halops_dtype dtype, const Shape& shape) {
  const bool is_mask = shape.rank == 2;
  Tensor filter = checked_tensor("the filter", is_mask ? HALOPS_BOOL : dtype, shape);
  if (is_mask) {
    std::fill_n(filter.elements<bool>(), filter.element_count(), true);
  } else {
    fill_uniform(filter, 0, is_float(dtype) ? 1 : 16);
  }
  return filter;
}

Tensor make_theta(const Shape& shape) {
  Tensor theta = checked_tensor("theta", HALOPS_FLOAT32, shape);
  const int64_t rows = shape[shape.rank - 2];
  auto* entry = theta.elements<float>();
  const float* const end = entry + theta.element_count();
  for (Random random; entry != end;) {
    const double angle = random.uniform(0.2, 0.5);
    const auto cos = static_cast<float>(std::cos(angle));
    const auto sin = static_cast<float>(std::sin(angle));
    const std::vector<float> matrix =
        rows == 2 ? std::vector<float>{cos, -sin, 0.1F, sin, cos, 0}
                  : std::vector<float>{cos, -sin, 0, 0.1F, sin, cos, 0, 0, 0, 0, 1, 0};
    entry = std::copy(matrix.begin(), matrix.end(), entry);
  }
  return theta;
}

Tensor make_grid(GridPattern pattern, const Shape& shape, const Shape& image,
                 const halops_grid_sample_options& options) {
  Tensor grid = checked_tensor("the grid", HALOPS_FLOAT32, shape);
  const std::vector<GridAxis> axes = grid_axes(shape, image, options);
  const size_t rank = axes.size();
  size_t points_per_image = 1;
  for (const GridAxis& axis : axes) points_per_image *= static_cast<size_t>(axis.grid_extent);

  // Where a point's coordinate lies in memory.
  const auto offset = [&](size_t point, size_t axis) {
    const size_t coordinate = options.grid_order == HALOPS_GRID_XYZ ? axis : rank - 1 - axis;
    if (options.grid_layout == HALOPS_GRID_LAST) return point * rank + coordinate;
    return (point / points_per_image * rank + coordinate) * points_per_image + point % points_per_image;
  };

  Random random;
  for (size_t point = 0, points = grid.element_count() / rank; point < points; ++point) {
    std::array<int64_t, 3> index{};
    std::array<double, 3> identity{};
    auto outer = static_cast<int64_t>(point);
    for (size_t axis = 0; axis < rank; ++axis) {
      index[axis] = outer % axes[axis].grid_extent;
      outer /= axes[axis].grid_extent;
      identity[axis] = normalized_position(index[axis], axes[axis].grid_extent, options.align_corners);
    }
    for (size_t axis = 0; axis < rank; ++axis) {
      const double self = identity[axis];
      const double other = identity[(axis + 1) % rank];
      const double position = pattern == GridPattern::kFlow ? self + 0.04 * std::sin(5 * other + 3 * self)
                                                            : random.uniform(-1.05, 1.05);
      grid.elements<float>()[offset(point, axis)] =
          static_cast<float>(in_grid_units(position, index[axis], axes[axis], options));
    }
  }
  return grid;
}

}  // namespace halops::cli
