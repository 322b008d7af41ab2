#include "api/call_key.h"

#include <algorithm>
#include <cstring>

namespace halops::glue {
namespace {

// Field by field, since padding and the unused entries of a list may hold anything.
class Key {
 public:
  template <typename T>
  void add(const T* values, int64_t count) {
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes.append(reinterpret_cast<const char*>(values), count * sizeof(T));
  }

  template <typename T>
  void add(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void add_text(const char* text) {
    add(text != nullptr);
    if (text != nullptr) add(text, static_cast<int64_t>(std::strlen(text)));
  }

  // The planner refuses a count out of range.
  template <typename List>
  void add_list(const List& list) {
    add(list.count);
    add(list.values, std::clamp<int64_t>(list.count, 0, HALOPS_MAX_LIST));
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
      for (int64_t x = 0; x < mask.shape.extents[1]; ++x) bytes.push_back(row[x * mask.strides[1]]);
    }
  }

  std::string bytes;
};

}  // namespace

std::string call_key(const char* operation, const Parts& parts, const Attributes& attributes, void* options) {
  Key key;
  key.bytes.reserve(512);
  key.add_text(operation);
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
  return std::move(key.bytes);
}

}  // namespace halops::glue
