// Whether tensors share memory. All must be non-empty and span less than 2^60 bytes.
#ifndef HALOPS_BASE_OVERLAP_H
#define HALOPS_BASE_OVERLAP_H

#include "halops/types.h"

namespace halops::glue {

// True unless each axis steps over all the smaller ones, as in any crop, flip or permutation.
bool may_overlap_itself(const halops_tensor& tensor);

// Exact for views such as two crops of one image. True if a bounded search cannot tell.
bool may_overlap(const halops_tensor& a, const halops_tensor& b);

}  // namespace halops::glue

#endif
