// Signatures and docstrings, from the attribute tables. The type stub is made from these.
#ifndef HALOPS_PYTHON_HELP_H
#define HALOPS_PYTHON_HELP_H

#include <string>
#include <string_view>
#include <vector>

#include "base/attributes.h"

namespace halops::python {

inline bool is_dtype(const Attribute& attribute) { return std::string_view(attribute.name) == "out_dtype"; }

// Lists with an entry for each channel, for which one number may stand.
inline bool is_per_channel(const Attribute& attribute) {
  const std::string_view name = attribute.name;
  return name == "mean" || name == "std" || name == "pad_value";
}

// "'last', 'first'".
template <typename Row>
std::string quoted_names(const std::vector<Row>& rows) {
  std::string names;
  for (const Row& row : rows) names += (names.empty() ? "'" : ", '") + std::string(row.name) + "'";
  return names;
}

// "layout: str | None = None, sizes: ...".
std::string keyword_parameters(const Attributes& attributes);

// The summary, and a line for each attribute.
std::string docstring(const std::string& summary, const Attributes& attributes);

}  // namespace halops::python

#endif
