// Makes a descriptor from an operator's query.
#ifndef HALOPS_OPERATORS_COMMON_DESCRIBE_H
#define HALOPS_OPERATORS_COMMON_DESCRIBE_H

#include <type_traits>

#include "operators/common/descriptor.h"
#include "operators/common/shared_attributes.h"

namespace halops::glue {

// A query takes one shape, two, or a list of them, and then the options.
template <typename Options, auto Query>
halops_shape shape_by(const halops_shape* inputs, int32_t count, const void* given) {
  const auto& options = *static_cast<const Options*>(given);
  if constexpr (std::is_invocable_v<decltype(Query), halops_shape, Options>) {
    return Query(inputs[0], options).output;
  } else if constexpr (std::is_invocable_v<decltype(Query), halops_shape, halops_shape, Options>) {
    return Query(inputs[0], inputs[1], options).output;
  } else {
    return Query(inputs, count, options).output;
  }
}

template <typename Options, auto Query>
constexpr Descriptor describe(const char* name, const char* summary, Input first, Input second = {},
                              halops_dtype default_dtype = HALOPS_DTYPE_UNSET) {
  static_assert(sizeof(Options) <= sizeof(AnyOptions));
  return {name,
          summary,
          second.name == nullptr ? 1 : 2,
          {first, second},
          sizeof(Options),
          attributes_of<Options>,
          shape_by<Options, Query>,
          default_dtype};
}

constexpr Input kImageInput = {"x", InputKind::kImage};

}  // namespace halops::glue

#endif
