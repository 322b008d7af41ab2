// resize's query. Its result holds the lists as they were understood, for the planner to start from.
#ifndef HALOPS_OPERATORS_RESIZE_QUERY_H
#define HALOPS_OPERATORS_RESIZE_QUERY_H

#include "base/layout.h"

namespace halops::glue {

struct ResizeQuery : ImageQuery {
  Spatial<double> scale;
  Spatial<double> step;
  std::array<Spatial<double>, 2> roi;
  halops_coordinates coordinates;  // Never unset.
};

ResizeQuery query_resize(halops_shape x, const halops_resize_options& options);

}  // namespace halops::glue

#endif
