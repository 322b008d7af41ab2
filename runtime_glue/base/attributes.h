// One table of attributes for each options struct. It feeds validation, the command line's flags and help.
#ifndef HALOPS_BASE_ATTRIBUTES_H
#define HALOPS_BASE_ATTRIBUTES_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "halops/options.h"

namespace halops {

enum class AttributeKind {
  kText,     // const char*
  kFlag,     // bool
  kSwitch,   // halops_switch
  kChoice,   // int32_t: one of `choices`, or zero
  kInteger,  // int64_t
  kNumber,   // halops_number
  kInts,     // halops_ints
  kReals,    // halops_reals
  kBoxes,    // halops_boxes
};

struct Choice {
  const char* name;
  int32_t value;  // The first name of a value is its own, and later ones are aliases.
};
using Choices = std::vector<Choice>;

struct Attribute {
  const char* name;
  AttributeKind kind;
  size_t offset;
  const char* help;
  Choices choices = {};
  size_t offset_as_bool = 0;  // Where an older, shorter struct has this switch as a bool, or 0.

  template <typename Field>
  Field& in(void* options) const {
    return *reinterpret_cast<Field*>(static_cast<char*>(options) + offset);
  }
};
using Attributes = std::vector<Attribute>;

// Null if no row has that name. Most rows differ in their first letter, which saves a call.
template <typename Row>
const Row* find_named(const std::vector<Row>& rows, const char* name) {
  for (const Row& row : rows) {
    if (*row.name == *name && std::strcmp(row.name, name) == 0) return &row;
  }
  return nullptr;
}

// Defined beside each operator's descriptor.
template <typename Options>
const Attributes& attributes_of();

// The name of the value that a choice attribute has in `options`.
template <typename Options>
const char* chosen_name(const Options& options, const int32_t& field) {
  const auto offset =
      static_cast<size_t>(reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&options));
  for (const Attribute& attribute : attributes_of<Options>()) {
    for (const Choice& choice : attribute.choices) {
      if (attribute.offset == offset && choice.value == field) return choice.name;
    }
  }
  return "unset";
}

}  // namespace halops

#endif
