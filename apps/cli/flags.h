// From the flags that were given to an options struct, by way of its attribute table.
#ifndef HALOPS_CLI_FLAGS_H
#define HALOPS_CLI_FLAGS_H

#include <map>
#include <string>

#include "halops/halops.hpp"
#include "shapes/attributes.h"

namespace halops::cli {

// The text of each flag, by the attribute's name.
using Flags = std::map<std::string, std::string>;

// "--padding-mode" for padding_mode.
std::string flag_name(const Attribute& attribute);

// Sets the field of each attribute that has a flag. Text fields point into `flags`.
void apply_flags(const Flags& flags, const Attributes& attributes, void* options);

template <typename Options>
Options parse_options(const Flags& flags) {
  auto options = defaults<Options>();
  apply_flags(flags, attributes_of<Options>(), &options);
  return options;
}

}  // namespace halops::cli

#endif
