// Attributes and lists as text, so that a test reads like a command line and a failure can be pasted into
// one.
#ifndef HALOPS_TESTS_SUPPORT_TEXT_H
#define HALOPS_TESTS_SUPPORT_TEXT_H

#include <string>

#include "base/attributes.h"
#include "reference/array.h"

namespace halops::test {

// Sets the fields that words such as "layout=HWC sizes=4,6" name. Throws std::invalid_argument for others.
void parse_attributes(const std::string& words, const Attributes& attributes, void* options);
// The fields that are not at their default, each after a space.
std::string format_attributes(const Attributes& attributes, void* options);

// From four edges to each box. Options only point at their boxes, so these are kept until the program ends.
halops_boxes lasting_boxes(const Extents& edges);

std::string comma_list(const Extents& values);
// With every digit that tells one double from another.
std::string format_real(double value);

// Whether a message holds `name` as a whole word.
bool mentions(const std::string& message, const std::string& name);

}  // namespace halops::test

#endif
