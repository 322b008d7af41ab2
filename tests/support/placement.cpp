#include "support/placement.h"

#include <algorithm>
#include <numeric>

namespace halops::test {
namespace {

constexpr int64_t kLargestStride = (int64_t{1} << 31) - 1;

// The strides of a crop from a larger array, whose axes lie in memory in `order`, outermost first.
Extents cropped_strides(Random& random, const Extents& shape, const std::vector<size_t>& order,
                        int64_t spacing) {
  // Widening more axes than this would only multiply the memory.
  int crops_left = 2;
  Extents strides(shape.size());
  int64_t stride = spacing;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    strides[*axis] = stride;
    stride *= std::max<int64_t>(shape[*axis], 1);
    if (crops_left > 0 && random.chance(0.4)) {
      stride += random.between(1, std::min<int64_t>(stride, 70));
      --crops_left;
    }
  }
  return strides;
}

Extents any_strides(Random& random, const Extents& shape, std::vector<size_t> order, bool is_input) {
  if (random.chance(0.4)) {
    for (size_t k = order.size(); k > 1; --k) std::swap(order[k - 1], order[random.bits() % k]);
  }
  Extents strides = cropped_strides(random, shape, order, random.chance(0.2) ? 2 : 1);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (random.chance(0.2)) strides[axis] = -strides[axis];
    if (is_input && random.chance(0.08)) strides[axis] = 0;
    // The stride of an axis with one index means nothing.
    if (shape[axis] == 1 && random.chance(0.3)) strides[axis] = random.between(-1000, 1000);
  }
  return strides;
}

Extents view_strides(Random& random, const Extents& shape) {
  if (shape.size() < 2) return dense_strides(shape);
  const size_t axis = random.bits() % shape.size();
  switch (random.between(0, 4)) {
    case 0: return flipped(shape, axis);
    case 1: return flipped(shape, shape.size() - 1);
    case 2: return with_gaps_between_pixels(shape);
    case 3: return in_fortran_order(shape);
    default: return with_axis_outermost(shape, random.chance(0.7) ? shape.size() - 1 : axis);
  }
}

Extents far_apart_strides(Random& random, const Extents& shape) {
  constexpr int64_t kMostSlices = 5;
  Extents strides = dense_strides(shape);
  std::vector<size_t> short_axes;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && shape[axis] <= kMostSlices) short_axes.push_back(axis);
  }
  if (short_axes.empty()) return strides;
  const size_t axis = short_axes[random.bits() % short_axes.size()];
  const int64_t stride = kLargestStride - random.between(0, 64);
  strides[axis] = random.chance(0.25) ? -stride : stride;
  return strides;
}

}  // namespace

Extents flipped(const Extents& shape, size_t axis) {
  Extents strides = dense_strides(shape);
  strides[axis] = -strides[axis];
  return strides;
}

Extents with_gaps_between_pixels(Extents shape) {
  ++shape.back();
  return dense_strides(shape);
}

Extents in_fortran_order(const Extents& shape) {
  const Extents strides = dense_strides({shape.rbegin(), shape.rend()});
  return {strides.rbegin(), strides.rend()};
}

Extents with_axis_outermost(Extents shape, size_t axis) {
  shape[axis] = 1;
  Extents strides = dense_strides(shape);
  strides[axis] = std::max<int64_t>(product(shape), 1);
  return strides;
}

Placement draw_placement(Random& random, const Extents& shape, Arrangement arrangement, bool is_input) {
  std::vector<size_t> order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  const size_t misalignment = random.chance(0.2) ? random.between(1, 9) : 0;
  switch (arrangement) {
    case Arrangement::kDense: break;
    case Arrangement::kCropped: return {cropped_strides(random, shape, order, 1), misalignment};
    case Arrangement::kView: return {view_strides(random, shape), misalignment};
    case Arrangement::kAny: return {any_strides(random, shape, order, is_input), misalignment};
    case Arrangement::kFarApart: return {far_apart_strides(random, shape), misalignment};
  }
  return {dense_strides(shape), misalignment};
}

}  // namespace halops::test
