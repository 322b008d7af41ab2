// A kernel checks some fifty things about its buffers, and wording each failure takes more code than its
// loops.
#ifndef HALOPS_KERNELS_COMMON_SHORT_CHECKS_H
#define HALOPS_KERNELS_COMMON_SHORT_CHECKS_H

#include <Halide.h>

namespace halops::generators {

// Keeps every check, but has a failure return its halide_error_code_t and say nothing.
void shorten_checks(Halide::Pipeline pipeline);

}  // namespace halops::generators

#endif
