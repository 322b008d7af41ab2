// From a call's keywords to an options struct, by way of its attribute table.
#ifndef HALOPS_PYTHON_KEYWORDS_H
#define HALOPS_PYTHON_KEYWORDS_H

#include <nanobind/nanobind.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/attributes.h"
#include "halops/halops.hpp"

namespace halops::python {

namespace nb = nanobind;

// What a halops_boxes points at.
using BoxList = std::unique_ptr<halops_box[]>;

// Sets the field of each keyword that is not None. Text fields point into the keywords' strings.
void apply_keywords(const nb::kwargs& keywords, const Attributes& attributes, void* options,
                    BoxList& box_list);

template <typename Options>
struct Parsed : Options {
  BoxList box_list;
};

template <typename Options>
Parsed<Options> parse_options(const nb::kwargs& keywords) {
  Parsed<Options> parsed{defaults<Options>(), nullptr};
  apply_keywords(keywords, attributes_of<Options>(), static_cast<Options*>(&parsed), parsed.box_list);
  return parsed;
}

inline bool has_unknown(const halops_ints& sizes) {
  return std::find(sizes.values, sizes.values + sizes.count, HALOPS_UNKNOWN) != sizes.values + sizes.count;
}

// For the shape of a result whose inputs are arrays, so that only `sizes` can have left an extent unknown.
void refuse_unknown_sizes(const Shape& result);

int32_t parse_choice(const char* name, nb::handle value, const Choices& choices);
Shape parse_shape(const char* name, nb::handle value);

// One shape, or a list of them.
std::vector<Shape> parse_shapes(const char* name, nb::handle value);

}  // namespace halops::python

#endif
