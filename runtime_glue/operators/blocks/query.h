// The queries of depth_to_space and space_to_depth.
#ifndef HALOPS_OPERATORS_BLOCKS_QUERY_H
#define HALOPS_OPERATORS_BLOCKS_QUERY_H

#include "base/layout.h"

namespace halops::glue {

ImageQuery query_depth_to_space(const halops_shape& x, const halops_block_options& options);
ImageQuery query_space_to_depth(const halops_shape& x, const halops_block_options& options);

}  // namespace halops::glue

#endif
