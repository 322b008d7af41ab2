// The dense, row-major arrays that the references read and write.
#ifndef HALOPS_TESTS_REFERENCE_ARRAY_H
#define HALOPS_TESTS_REFERENCE_ARRAY_H

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "reference/element.h"

namespace halops::test {

using Extents = std::vector<int64_t>;

inline int64_t product(const Extents& extents) {
  int64_t result = 1;
  for (const int64_t extent : extents) result *= extent;
  return result;
}

inline Extents dense_strides(const Extents& shape) {
  Extents strides(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

inline int64_t dot(const Extents& index, const Extents& strides) {
  int64_t offset = 0;
  for (size_t axis = 0; axis < index.size(); ++axis) offset += index[axis] * strides[axis];
  return offset;
}

// Calls `visit(index)` for every index of `shape`, in row-major order.
template <typename Visit>
void for_each_index(const Extents& shape, Visit visit) {
  Extents index(shape.size());
  for (int64_t left = product(shape); left > 0; --left) {
    visit(std::as_const(index));
    for (size_t axis = shape.size(); axis-- > 0 && ++index[axis] == shape[axis];) index[axis] = 0;
  }
}

struct Array {
  Array(halops_dtype type, Extents extents) : dtype(type), shape(std::move(extents)), bits(product(shape)) {}

  int64_t size() const { return static_cast<int64_t>(bits.size()); }
  double at(int64_t offset) const { return decode(dtype, bits[offset]); }
  void set(int64_t offset, double value) { bits[offset] = encode(dtype, value); }

  bool is_constant() const {
    return std::all_of(bits.begin(), bits.end(), [&](Bits element) { return element == bits.front(); });
  }
  // The element as an output of `type` holds it: the same bits, unless the type differs.
  Bits moved(int64_t offset, halops_dtype type) const {
    return type == dtype ? bits[offset] : encode(type, at(offset));
  }

  halops_dtype dtype;
  Extents shape;
  std::vector<Bits> bits;
};

}  // namespace halops::test

#endif
