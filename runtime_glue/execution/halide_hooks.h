// Takes the place of Halide's threads, allocator and error handler, for the library's own copy of its
// runtime.
#ifndef HALOPS_EXECUTION_HALIDE_HOOKS_H
#define HALOPS_EXECUTION_HALIDE_HOOKS_H

#include "execution/kernels.h"
#include "execution/scratch.h"

namespace halops::glue {

// Both throw if the call fails, and take a context with at least one thread.
void call_kernel(const Kernel& kernel, void** arguments, const halops_context& context, Workspace& workspace);
// The arguments are a user's, and so may be wrong.
void call_pipeline(int (&pipeline)(void**), void** arguments, const halops_context& context);

}  // namespace halops::glue

#endif
