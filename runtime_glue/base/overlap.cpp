#include "base/overlap.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

#include "base/axes.h"
#include "base/elements.h"

namespace halops::glue {
namespace {

// The sums of stride * index over some axes, each index running over its extent.
class Lattice {
 public:
  // Returns the offset of the tensor's lowest element from its first.
  int64_t add(const halops_tensor& tensor) {
    int64_t lowest = 0;
    for (int axis = 0; axis < tensor.shape.rank; ++axis) {
      const Dim dim = dim_of(tensor, axis);
      if (dim.extent == 1) continue;
      lowest += std::min<int64_t>(0, (dim.extent - 1) * dim.stride);
      span_ += (dim.extent - 1) * std::abs(dim.stride);
      dims_[count_++] = {dim.extent, std::abs(dim.stride)};
    }
    return lowest;
  }

  int64_t span() const { return span_; }

  bool is_nested(int64_t element_bytes) {
    sort();
    int64_t covered = element_bytes;
    for (int i = 0; i < count_; ++i) {
      if (dims_[i].stride < covered) return false;
      covered += (dims_[i].extent - 1) * dims_[i].stride;
    }
    return true;
  }

  bool may_have_sum_between(int64_t low, int64_t high) {
    if (high < 0 || low > span_) return false;
    sort();
    merge_equal_strides();
    return search(count_ - 1, span_, low, high);
  }

 private:
  void sort() {
    // Not stable_sort, which allocates.
    std::sort(dims_.begin(), dims_.begin() + count_,
              [](const Dim& a, const Dim& b) { return a.stride < b.stride; });
  }

  void merge_equal_strides() {
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      if (kept > 0 && dims_[kept - 1].stride == dims_[i].stride) {
        dims_[kept - 1].extent += dims_[i].extent - 1;
      } else if (dims_[i].stride != 0) {
        dims_[kept++] = dims_[i];
      }
    }
    count_ = kept;
  }

  // Tries each index of the largest axis that leaves the smaller ones a remainder within their span.
  bool search(int axis, int64_t span, int64_t low,
              int64_t high) {  // NOLINT(misc-no-recursion): 16 deep at most.
    if (axis < 0) return low <= 0 && high >= 0;
    const Dim& dim = dims_[axis];
    const int64_t rest = span - (dim.extent - 1) * dim.stride;
    const int64_t first = std::max<int64_t>(0, (low - rest + dim.stride - 1) / dim.stride);
    for (int64_t index = first; index < dim.extent && index * dim.stride <= high; ++index) {
      if (--budget_ < 0 || search(axis - 1, rest, low - index * dim.stride, high - index * dim.stride))
        return true;
    }
    return false;
  }

  std::array<Dim, HALOPS_MAX_LIST> dims_;
  int count_ = 0;
  int64_t span_ = 0;
  int budget_ = 100000;
};

}  // namespace

bool may_overlap_itself(const halops_tensor& tensor) {
  Lattice lattice;
  lattice.add(tensor);
  return !lattice.is_nested(element_bytes(tensor.dtype));
}

bool may_overlap(const halops_tensor& a, const halops_tensor& b) {
  // Counting a's elements up from its lowest and b's down from its highest makes their distance one sum.
  Lattice lattice;
  const int64_t a_lowest = lattice.add(a);
  const int64_t a_span = lattice.span();
  const int64_t b_lowest = lattice.add(b);
  const int64_t b_highest = b_lowest + lattice.span() - a_span;
  const auto apart =
      static_cast<int64_t>(reinterpret_cast<uintptr_t>(b.data) - reinterpret_cast<uintptr_t>(a.data));
  const int64_t distance = apart + b_highest - a_lowest;
  return lattice.may_have_sum_between(distance - element_bytes(a.dtype) + 1,
                                      distance + element_bytes(b.dtype) - 1);
}

}  // namespace halops::glue
