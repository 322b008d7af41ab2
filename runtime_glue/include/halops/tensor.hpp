// Shapes, views and owning tensors for the C++ layer. Each is its C struct, and passes as one.
#ifndef HALOPS_TENSOR_HPP
#define HALOPS_TENSOR_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "halops/shapes.h"

namespace halops {

class Error : public std::runtime_error {
 public:
  Error(halops_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  halops_status status() const { return status_; }

 private:
  halops_status status_;
};

namespace detail {

template <typename T, typename Array>
int32_t copy_into(const std::vector<T>& values, Array& destination) {
  if (values.size() > std::size(destination)) {
    throw Error(HALOPS_INVALID_ARGUMENT, "a list has " + std::to_string(values.size()) +
                                             " entries, expected at most " +
                                             std::to_string(std::size(destination)));
  }
  std::copy(values.begin(), values.end(), destination);
  return static_cast<int32_t>(values.size());
}

template <typename List, typename T>
List list(const std::vector<T>& values) {
  List result{};
  result.count = copy_into(values, result.values);
  return result;
}

}  // namespace detail

template <typename T>
constexpr halops_dtype dtype_of() {
  if constexpr (std::is_same_v<T, bool>) return HALOPS_BOOL;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? HALOPS_FLOAT32 : HALOPS_FLOAT64;
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "name the dtype of this element type yourself");
  constexpr bool kSigned = std::is_signed_v<T>;
  if constexpr (sizeof(T) == 1) return kSigned ? HALOPS_INT8 : HALOPS_UINT8;
  if constexpr (sizeof(T) == 2) return kSigned ? HALOPS_INT16 : HALOPS_UINT16;
  if constexpr (sizeof(T) == 4) return kSigned ? HALOPS_INT32 : HALOPS_UINT32;
  return kSigned ? HALOPS_INT64 : HALOPS_UINT64;
}

struct Shape : halops_shape {
  Shape() : halops_shape() {}
  Shape(const halops_shape& shape) : halops_shape(shape) {}
  Shape(const std::vector<int64_t>& list) : halops_shape() { rank = detail::copy_into(list, extents); }
  Shape(std::initializer_list<int64_t> list) : Shape(std::vector<int64_t>(list)) {}

  const int64_t* begin() const { return extents; }
  const int64_t* end() const { return extents + rank; }
  int64_t operator[](int axis) const { return extents[axis]; }
  bool operator==(const Shape& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }
  bool operator!=(const Shape& other) const { return !(*this == other); }

  // Throws if an extent is unknown, or if no memory could hold so many elements.
  size_t element_count() const {
    constexpr int64_t kLimit = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(int64_t);
    if (std::any_of(begin(), end(), [](int64_t extent) { return extent < 0; })) {
      throw Error(HALOPS_INVALID_ARGUMENT, "a shape has an unknown extent, expected known ones");
    }
    if (std::find(begin(), end(), 0) != end()) return 0;
    int64_t count = 1;
    for (const int64_t extent : *this) {
      if (extent > kLimit / count) throw Error(HALOPS_OUT_OF_MEMORY, "a tensor is too large for any memory");
      count *= extent;
    }
    return static_cast<size_t>(count);
  }
};

// Memory that someone else owns. Dense and row-major, until `strides` are changed.
struct View : halops_tensor {
  View(const halops_tensor& tensor) : halops_tensor(tensor) {}
  View(const void* elements, halops_dtype type, const Shape& extents)
      : halops_tensor(halops_dense_tensor(const_cast<void*>(elements), type, extents)) {}
  template <typename T>
  View(const T* elements, const Shape& extents) : View(elements, dtype_of<T>(), extents) {}

  template <typename T>
  T* elements() const {
    return static_cast<T*>(data);
  }
  size_t element_count() const { return Shape(shape).element_count(); }
  size_t byte_count() const { return element_count() * halops_dtype_size(dtype); }
};

// Dense, uninitialized memory. Copies share it.
class Tensor : public View {
 public:
  Tensor(halops_dtype type, const Shape& extents) : View(nullptr, type, extents) {
    // Aligned by hand: glibc cannot reuse a large aligned block at once, so each result would fault in new
    // pages.
    constexpr size_t kCacheLine = 64;
    size_t space = byte_count() + kCacheLine;
    storage_.reset(::operator new(space), [](void* block) { ::operator delete(block); });
    data = storage_.get();
    std::align(kCacheLine, byte_count(), data, space);
  }

 private:
  std::shared_ptr<void> storage_;
};

}  // namespace halops

#endif
