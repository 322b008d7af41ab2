#include "api/call_key.h"

#include <array>
#include <cstring>
#include <utility>

namespace halops::glue {
namespace {

// Field by field, since padding and the unused entries of a list may hold anything.
class Key {
 public:
  template <typename T>
  void add(const T& value) {
    if (used_ + sizeof value > latest_.size()) flush();
    std::memcpy(&latest_[used_], &value, sizeof value);
    used_ += sizeof value;
  }

  template <typename T>
  void add(const T* values, int64_t count) {
    add(static_cast<int32_t>(count));
    for (int64_t i = 0; i < count; ++i) add(values[i]);
  }

  void add_text(const char* text) {
    add(text != nullptr);
    if (text != nullptr) add(text, static_cast<int64_t>(std::strlen(text)));
  }

  template <typename List>
  void add_list(const List& list) {
    add(list.values, list.count);
  }

  void add_boxes(const halops_boxes& boxes) {
    add(boxes.given);
    add(boxes.values, boxes.count);
  }

  void add_number(const halops_number& number) {
    add(number.kind);
    if (number.kind != HALOPS_NUMBER_UNSET) add(number.as.uint64);
  }

  void add_tensor(const halops_tensor& tensor) {
    add(tensor.dtype);
    add(tensor.device.type);
    add(tensor.shape.extents, tensor.shape.rank);
    add(tensor.strides, tensor.shape.rank);
  }

  void add_mask(const halops_tensor& mask) {
    if (mask.data == nullptr) return;
    for (int64_t y = 0; y < mask.shape.extents[0]; ++y) {
      const char* row = static_cast<const char*>(mask.data) + y * mask.strides[0];
      for (int64_t x = 0; x < mask.shape.extents[1]; ++x) add(row[x * mask.strides[1]]);
    }
  }

  std::string finish() && {
    flush();
    return std::move(bytes_);
  }

 private:
  void flush() { bytes_.append(latest_.data(), std::exchange(used_, 0)); }

  // Appending each field to the string would take a fifth of a small call.
  std::array<char, 512> latest_;
  size_t used_ = 0;
  std::string bytes_;
};

}  // namespace

std::string call_key(const char* operation, const Parts& parts, const Attributes& attributes, void* options) {
  Key key;
  key.add(operation);
  key.add(parts.size());
  for (const Part& part : parts) {
    for (const halops_tensor& tensor : part.operands.tensors) key.add_tensor(tensor);
  }
  for (const Attribute& attribute : attributes) {
    switch (attribute.kind) {
      case AttributeKind::kText: key.add_text(attribute.in<const char*>(options)); break;
      case AttributeKind::kFlag: key.add(attribute.in<bool>(options)); break;
      case AttributeKind::kSwitch:
      case AttributeKind::kChoice: key.add(attribute.in<int32_t>(options)); break;
      case AttributeKind::kInteger: key.add(attribute.in<int64_t>(options)); break;
      case AttributeKind::kNumber: key.add_number(attribute.in<halops_number>(options)); break;
      case AttributeKind::kInts: key.add_list(attribute.in<halops_ints>(options)); break;
      case AttributeKind::kReals: key.add_list(attribute.in<halops_reals>(options)); break;
      case AttributeKind::kBoxes: key.add_boxes(attribute.in<halops_boxes>(options)); break;
    }
  }
  const Operands& operands = parts.front().operands;
  // A larger mask is refused, and a broadcast view of one would take long to go through.
  const halops_shape& filter = operands[kSecond].shape;
  if (operands.has_mask_on_cpu() && filter.extents[0] * filter.extents[1] <= kMaxExtent / 2)
    key.add_mask(operands[kSecond]);
  return std::move(key).finish();
}

}  // namespace halops::glue
