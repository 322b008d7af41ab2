// From a call's keywords to an options struct, by way of its attribute table.
#ifndef HALOPS_PYTHON_KEYWORDS_H
#define HALOPS_PYTHON_KEYWORDS_H

#include <nanobind/nanobind.h>

#include "halops/halops.hpp"
#include "shapes/attributes.h"

namespace halops::python {

namespace nb = nanobind;

// Sets the field of each keyword that is not None. Text fields point into the keywords' strings.
void apply_keywords(const nb::kwargs& keywords, const Attributes& attributes, void* options);

template <typename Options>
Options parse_options(const nb::kwargs& keywords) {
  auto options = defaults<Options>();
  apply_keywords(keywords, attributes_of<Options>(), &options);
  return options;
}

int32_t parse_choice(const char* name, nb::handle value, const Choices& choices);
Shape parse_shape(const char* name, nb::handle value);

}  // namespace halops::python

#endif
