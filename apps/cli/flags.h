// From the flags that were given to an options struct, by way of its attribute table.
#ifndef HALOPS_CLI_FLAGS_H
#define HALOPS_CLI_FLAGS_H

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/attributes.h"
#include "halops/halops.hpp"

namespace halops::cli {

// The text of each flag, by the attribute's name.
using Flags = std::map<std::string, std::string>;

// "--padding-mode" for padding_mode.
std::string flag_name(const Attribute& attribute);

using BoxList = std::shared_ptr<const std::vector<halops_box>>;

// Sets the field of each attribute that has a flag. Text fields point into `flags`, and boxes into the
// result.
BoxList apply_flags(const Flags& flags, const Attributes& attributes, void* options);

// An options struct that keeps its boxes alive.
template <typename Options>
struct Parsed : Options {
  BoxList box_list;
};

template <typename Options>
Parsed<Options> parse_options(const Flags& flags) {
  Parsed<Options> options = {defaults<Options>(), nullptr};
  options.box_list = apply_flags(flags, attributes_of<Options>(), static_cast<Options*>(&options));
  return options;
}

}  // namespace halops::cli

#endif
