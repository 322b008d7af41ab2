// Routes Halide's process-wide hooks (threads, memory, errors) to the call that a thread is working for.
#ifndef HALOPS_EXECUTION_HALIDE_HOOKS_H
#define HALOPS_EXECUTION_HALIDE_HOOKS_H

#include "execution/kernels.h"

namespace halops::glue {

// Throws if the kernel fails.
void call_kernel(const Kernel& kernel, void** arguments, int threads, const halops_allocator& scratch);

}  // namespace halops::glue

#endif
