// Any operator's shape query, by its descriptor. It links without the kernels.
#ifndef HALOPS_API_QUERY_SHAPE_H
#define HALOPS_API_QUERY_SHAPE_H

#include "operators/common/descriptor.h"

namespace halops::glue {

// `inputs` has an entry for each of the descriptor's, or any number of frames. An optional one may be left
// out.
halops_status query_shape(halops_context* context, const Descriptor& descriptor, const halops_shape* inputs,
                          int32_t count, const void* options, halops_shape* output);

}  // namespace halops::glue

#endif
