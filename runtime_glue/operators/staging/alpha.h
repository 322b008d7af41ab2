// Straight alpha as a loader and a finisher. Both take flat rows whose last channel is alpha.
#ifndef HALOPS_OPERATORS_STAGING_ALPHA_H
#define HALOPS_OPERATORS_STAGING_ALPHA_H

#include "operators/staging/tiler.h"

namespace halops::glue {

// `tensor_dtype` is the input's own type, whose highest value is opaque.
Pixels premultiplied(Tiler& tiler, const Pixels& straight, halops_dtype tensor_dtype, int64_t least_width);
void unpremultiply(Tiler& tiler, const Pixels& result, halops_dtype tensor_dtype, const Pixels& destination);

}  // namespace halops::glue

#endif
