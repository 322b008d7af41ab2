// pad's query.
#ifndef HALOPS_OPERATORS_PAD_QUERY_H
#define HALOPS_OPERATORS_PAD_QUERY_H

#include "base/layout.h"

namespace halops::glue {

struct PadQuery {
  halops_shape output;
  std::array<int64_t, HALOPS_MAX_RANK> before, after;
};

PadQuery query_pad(const halops_shape& x, const halops_pad_options& options);

}  // namespace halops::glue

#endif
