// A fuzzer's bytes as a call: a valid one, followed by edits to its attributes, shapes and types.
#ifndef HALOPS_TESTS_TRUST_FUZZ_EDITED_CALL_H
#define HALOPS_TESTS_TRUST_FUZZ_EDITED_CALL_H

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "halops/halops.hpp"
#include "support/operation.h"
#include "support/text.h"

namespace halops::test {

// Gives zeros once it is used up.
class Bytes {
 public:
  Bytes(const uint8_t* data, size_t size) : rest_(reinterpret_cast<const char*>(data), size) {}

  bool empty() const { return rest_.empty(); }
  std::string_view text(size_t most) {
    const std::string_view taken = rest_.substr(0, most);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  template <typename T>
  T raw() {
    T value{};
    text(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }
  int below(size_t count) { return static_cast<int>(raw<uint8_t>() % count); }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // Mostly small, and otherwise at a limit or anything.
  int64_t integer() {
    const int kind = below(8);
    if (kind < 5) return below(kind < 3 ? 10 : 140) - 1;
    if (kind == 5) return raw<int64_t>();
    if (kind == 6) return raw<int16_t>();
    return pick<int64_t>({INT32_MAX, INT32_MAX - 1, int64_t{INT32_MAX} + 1, INT32_MIN, -INT32_MAX, 1 << 30,
                          1 << 24, 1 << 16, 46341, int64_t{1} << 32, int64_t{1} << 62, INT64_MAX, INT64_MIN});
  }
  double real() {
    const int kind = below(4);
    if (kind < 2) return raw<int8_t>() / 16.0;
    if (kind == 2) return raw<double>();
    return pick<double>({NAN, INFINITY, DBL_MAX, DBL_MIN, FLT_MAX, 1e-9, 1e-30, 1e9, 0x1p31, 0x1p63, 1e30}) *
           pick({1, -1});
  }

 private:
  std::string_view rest_;
};

inline void require(bool condition, const char* promise, const halops_context& context) {
  if (condition) return;
  static_cast<void>(std::fprintf(stderr, "Broken: %s. The message is: %s\n", promise, context.message));
  std::abort();
}

inline void require_proper(halops_status status, const halops_context& context) {
  require(status >= HALOPS_OK && status <= HALOPS_OUT_OF_MEMORY, "no call is an internal error", context);
  require((status == HALOPS_OK) == (context.message[0] == '\0'), "failures alone have a message", context);
}

inline bool is_well_formed(const halops_shape& shape) {
  return shape.rank >= 0 && shape.rank <= HALOPS_MAX_RANK;
}

class EditedCall {
 public:
  explicit EditedCall(Bytes& bytes) {
    struct Start {
      const char* operation;
      Shape first, second;
      halops_dtype second_dtype;
      halops_dtype first_dtype = HALOPS_FLOAT32;
    };
    static const std::array<Start, 19> starts{{
        {"resize sizes=9,40", {1, 4, 6, 36}, {}, {}},
        {"resize scales=1.5,0.5 layout=HWC antialias=true", {8, 40, 4}, {}, {}},
        {"resize sizes=5,20 coordinates=tf_crop_and_resize roi=0,0,1,1", {6, 36}, {}, {}},
        {"resize sizes=3,4,9 mode=nearest", {1, 2, 4, 4, 8}, {}, {}},
        {"grid_sample", {1, 4, 6, 8}, {1, 3, 20, 2}, HALOPS_FLOAT32},
        {"affine_grid sizes=3,20", {1, 2, 3}, {}, {}},
        {"affine_sample sizes=3,20", {1, 4, 6, 8}, {1, 2, 3}, HALOPS_FLOAT32},
        {"dilation2d padding=SAME", {1, 4, 6, 36}, {3, 3, 4}, HALOPS_FLOAT32},
        {"dilation2d pads=1,1,1,1", {6, 70}, {3, 3}, HALOPS_BOOL},
        {"erosion2d layout=HWC", {6, 36, 4}, {3, 3}, HALOPS_BOOL},
        {"pad pads=1,2,3,4", {6, 36}, {}, {}},
        {"pad pads=1,2 axes=1", {2, 6, 8}, {1}, HALOPS_FLOAT32},
        {"depth_to_space block_size=2", {1, 4, 6, 36}, {}, {}},
        {"space_to_depth block_size=2", {1, 4, 6, 36}, {}, {}},
        {"preprocess sizes=9,20 boxes=1,1,30,5,0,2,7,6", {6, 36, 3}, {}, {}, HALOPS_UINT8},
        {"preprocess sizes=9,20 fit=letterbox pad_multiple=4",
         {2, 6, 36, 4},
         {7, 5},
         HALOPS_UINT8,
         HALOPS_UINT8},
        {"preprocess sizes=5,20 fit=center_crop out_dtype=int8 quant_scale=0.01",
         {6, 36},
         {},
         {},
         HALOPS_UINT8},
        {"preprocess sizes=9,20 format=nv12 out_dtype=float16", {9, 36}, {}, {}, HALOPS_UINT8},
        {"preprocess sizes=9,20 format=nv12_planes boxes=1,1,35,5",
         {5, 35},
         {3, 18, 2},
         HALOPS_UINT8,
         HALOPS_UINT8},
    }};
    const Start& start = starts[bytes.below(starts.size())];
    operation = Operation::parse(start.operation);
    inputs.push_back(halops_dense_tensor(nullptr, start.first_dtype, start.first));
    if (start.second.rank > 0)
      inputs.push_back(halops_dense_tensor(nullptr, start.second_dtype, start.second));
    for (int edits = bytes.below(16); edits > 0; --edits) {
      halops_tensor& input = inputs[bytes.below(inputs.size())];
      switch (bytes.below(8)) {
        case 0: input.shape.rank = bytes.below(HALOPS_MAX_RANK + 3) - 1; break;
        case 1: input.dtype = bytes.below(HALOPS_FLOAT64 + 3) - 1; break;
        case 2:
        case 3: input.shape.extents[bytes.below(HALOPS_MAX_RANK)] = bytes.integer(); break;
        default: edit_attribute(bytes, operation.attributes(), operation.options_address());
      }
    }
    if (std::getenv("HALOPS_SHOW_CALL") == nullptr) return;
    std::string text = operation.text();
    for (const Extents& shape : input_shapes()) text += " [" + comma_list(shape) + "]";
    static_cast<void>(std::fprintf(stderr, "%s\n", text.c_str()));
  }
  EditedCall(const EditedCall&) = delete;
  EditedCall& operator=(const EditedCall&) = delete;

  // Empty if a rank is so wrong that the shape cannot be passed on as a list.
  std::vector<Extents> input_shapes() const {
    std::vector<Extents> shapes;
    for (const halops_tensor& input : inputs) {
      if (!is_well_formed(input.shape)) return {};
      shapes.push_back(extents_of(input.shape));
    }
    return shapes;
  }

  void edit_attribute(Bytes& bytes, const Attributes& attributes, void* options) {
    const Attribute& attribute = attributes[bytes.below(attributes.size())];
    switch (attribute.kind) {
      case AttributeKind::kText:
        layout_.clear();
        for (int left = bytes.below(11); left > 0; --left) layout_ += "NCDHWc?"[bytes.below(7)];
        attribute.in<const char*>(options) = layout_.c_str();
        break;
      case AttributeKind::kFlag: attribute.in<uint8_t>(options) = bytes.below(2); break;
      case AttributeKind::kSwitch:
      case AttributeKind::kChoice: attribute.in<int32_t>(options) = bytes.below(16) - 1; break;
      case AttributeKind::kInteger: attribute.in<int64_t>(options) = bytes.integer(); break;
      case AttributeKind::kNumber: {
        auto& field = attribute.in<halops_number>(options);
        field = bytes.below(2) == 0 ? number(bytes.real()) : number(bytes.integer());
        if (bytes.below(4) == 0) field.kind = bytes.below(6) - 1;
        break;
      }
      case AttributeKind::kInts: edit_list(bytes, attribute.in<halops_ints>(options), &Bytes::integer); break;
      case AttributeKind::kReals: edit_list(bytes, attribute.in<halops_reals>(options), &Bytes::real); break;
      case AttributeKind::kBoxes: edit_boxes(bytes, attribute.in<halops_boxes>(options)); break;
    }
  }

  Operation operation{};
  std::vector<halops_tensor> inputs;  // With no data, and strides that the edits have outdated.

 private:
  template <typename List, typename Entry>
  static void edit_list(Bytes& bytes, List& list, Entry (Bytes::*entry)()) {
    if (list.count > 0 && bytes.below(2) == 0) {
      list.values[bytes.below(std::min<int>(list.count, HALOPS_MAX_LIST))] = (bytes.*entry)();
      return;
    }
    list.count = bytes.below(2) == 0 ? bytes.pick({0, 2, 2, 4}) : bytes.below(HALOPS_MAX_LIST + 3) - 1;
    for (int i = 0; i < std::min<int>(list.count, HALOPS_MAX_LIST); ++i) list.values[i] = (bytes.*entry)();
  }

  void edit_boxes(Bytes& bytes, halops_boxes& list) {
    if (list.values != nullptr && list.values != boxes_.data())
      boxes_.assign(list.values, list.values + list.count);
    if (boxes_.empty() || bytes.below(2) == 0) boxes_.resize(bytes.below(5), {0, 0, 4, 4});
    for (halops_box& box : boxes_) {
      for (int32_t* edge : {&box.left, &box.top, &box.right, &box.bottom}) {
        if (bytes.below(4) == 3) *edge = static_cast<int32_t>(bytes.integer());
      }
    }
    list = boxes(boxes_);
    list.given = bytes.below(2) == 0;
    if (bytes.below(16) == 15) list = {bytes.pick({-1, 1}), nullptr, false};
  }

  std::string layout_;
  std::vector<halops_box> boxes_;
};

}  // namespace halops::test

#endif
