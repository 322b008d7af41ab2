// From a call's keywords to an options struct, by way of its attribute table.
#ifndef HALOPS_PYTHON_KEYWORDS_H
#define HALOPS_PYTHON_KEYWORDS_H

#include <nanobind/nanobind.h>

#include <memory>
#include <string_view>
#include <vector>

#include "base/attributes.h"
#include "halops/halops.hpp"
#include "operators/common/descriptor.h"

namespace halops::python {

namespace nb = nanobind;

// What a halops_boxes points at.
using BoxList = std::unique_ptr<halops_box[]>;

// What a function's keywords set. The attributes that every call asks about are found once.
struct Signature {
  Signature(const Attributes& table, size_t size);
  explicit Signature(const glue::Descriptor& descriptor)
      : Signature(descriptor.attributes(), descriptor.options_size) {}

  const Attributes* attributes;
  size_t struct_size;
  // Null where the struct has none.
  const Attribute* layout;
  const Attribute* sizes;
};

// Any options struct, with the field of each keyword that is not None. Text fields point into the keywords'
// strings.
class Options {
 public:
  Options(const Signature& signature, const nb::kwargs& keywords);

  const void* get() const { return &fields_; }
  template <typename Struct>
  const Struct& as() const {
    static_assert(sizeof(Struct) <= sizeof fields_);
    return *static_cast<const Struct*>(get());
  }

  // Without boxes, equal bytes mean equal options for as long as `text` lives, which is the layout's string.
  std::string_view bytes() const { return {static_cast<const char*>(get()), fields_.struct_size}; }
  nb::handle text() const { return text_; }
  bool has_boxes() const { return box_list_ != nullptr; }

  // Whether the struct has a layout, and it is unset.
  bool lacks_layout() const { return lacks_layout_; }
  bool has_unknown_sizes() const { return has_unknown_sizes_; }

 private:
  union {
    size_t struct_size;
    glue::AnyOptions of_operator;
    halops_window_options of_window;
  } fields_;
  nb::handle text_;
  BoxList box_list_;
  bool lacks_layout_ = false;
  bool has_unknown_sizes_ = false;
};

// For the shape of a result whose inputs are arrays, so that only `sizes` can have left an extent unknown.
void refuse_unknown_sizes(const Shape& result);

int32_t parse_choice(const char* name, nb::handle value, const Choices& choices);
Shape parse_shape(const char* name, nb::handle value);

// One shape, or a list of them.
std::vector<Shape> parse_shapes(const char* name, nb::handle value);

}  // namespace halops::python

#endif
