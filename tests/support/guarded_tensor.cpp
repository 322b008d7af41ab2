#include "support/guarded_tensor.h"

#include <cstdlib>
#include <cstring>

#include "halops/tensor.hpp"
#include "support/operation.h"

namespace halops::test {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "an element is taken to be the first bytes of its Bits");

constexpr int64_t kSparseBytes = int64_t{1} << 30;

// Constant sizes make each copy one instruction.
void copy_element(void* to, const void* from, int width) {
  switch (width) {
    case 1: std::memcpy(to, from, 1); break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    default: std::memcpy(to, from, 8); break;
  }
}

}  // namespace

GuardedTensor::GuardedTensor(halops_dtype dtype, const Extents& shape, const Placement& placement,
                             Guard guard)
    : tensor_{nullptr, dtype, {HALOPS_DEVICE_CPU, 0}, Shape(shape), {}} {
  int64_t below = 0;
  int64_t span = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t stride = placement.strides[axis];
    const int64_t reach = std::abs(stride) * (shape[axis] - 1);
    tensor_.strides[axis] = stride;
    span += reach;
    below += stride < 0 ? reach : 0;
  }
  const bool empty = product(shape) == 0;
  const int64_t bytes = empty ? 0 : span * byte_width(dtype);
  is_sparse_ = bytes > kSparseBytes;
  memory_ = std::make_unique<GuardedMemory>(bytes, guard, placement.misalignment);
  if (!empty) tensor_.data = memory_->block() + below * byte_width(dtype);
}

// Calls `visit(address, width)` for every element, in row-major order.
template <typename Visit>
void GuardedTensor::for_each_address(Visit visit) const {
  if (tensor_.data == nullptr) return;
  const int width = byte_width(tensor_.dtype);
  Extents rows = extents_of(tensor_.shape);
  const Extents strides(tensor_.strides, tensor_.strides + rows.size());
  const int64_t length = rows.empty() ? 1 : std::exchange(rows.back(), 1);
  const int64_t step = rows.empty() ? 0 : strides.back() * width;
  for_each_index(rows, [&](const Extents& index) {
    uint8_t* const row = static_cast<uint8_t*>(tensor_.data) + dot(index, strides) * width;
    for (int64_t k = 0; k < length; ++k) visit(row + k * step, width);
  });
}

void GuardedTensor::poison_elements(uint8_t byte) {
  const Bits pattern = byte * Bits{0x0101010101010101};
  for_each_address([&](uint8_t* address, int width) { copy_element(address, &pattern, width); });
}

void GuardedTensor::poison(uint8_t byte) {
  if (is_sparse_) {
    poison_elements(byte);
  } else {
    memory_->fill(byte);
  }
}

bool GuardedTensor::gaps_hold(uint8_t byte) {
  poison_elements(byte);
  return is_sparse_ || memory_->holds_only(byte);
}

void GuardedTensor::store(const Array& array) {
  const Bits* element = array.bits.data();
  for_each_address([&](uint8_t* address, int width) { copy_element(address, element++, width); });
}

Array GuardedTensor::load() const {
  Array array(tensor_.dtype, extents_of(tensor_.shape));
  Bits* element = array.bits.data();
  for_each_address([&](const uint8_t* address, int width) { copy_element(element++, address, width); });
  return array;
}

}  // namespace halops::test
