// The queries of dilation2d, erosion2d and window.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_QUERY_H
#define HALOPS_OPERATORS_MORPHOLOGY_QUERY_H

#include "base/layout.h"

namespace halops::glue {

struct WindowQuery : ImageQuery {
  Spatial<int64_t> kernel, strides, dilations, before, after;
};

WindowQuery query_window(const halops_shape& x, const halops_window_options& options);
WindowQuery query_morphology(const halops_shape& x, const halops_shape& filter,
                             const halops_morphology_options& options);

}  // namespace halops::glue

#endif
