// Takes the place of Halide's threads, allocator and error handler, for the library's own copy of its
// runtime.
#ifndef HALOPS_EXECUTION_HALIDE_HOOKS_H
#define HALOPS_EXECUTION_HALIDE_HOOKS_H

#include "execution/kernels.h"
#include "execution/scratch.h"

namespace halops::glue {

// Runs `body` with these threads and this scratch memory behind Halide's hooks. Throws unless it returns 0.
void call_kernels(int (*body)(void*), void* closure, const halops_thread_pool& pool, int threads,
                  Workspace& workspace);

// For such a body, on any of its threads. Returns 0 or the kernel's error code.
int call_kernel(const Kernel& kernel, void** arguments);

// The arguments are a user's, and so may be wrong. The context has at least one thread.
void call_pipeline(int (&pipeline)(void**), void** arguments, const halops_context& context);

}  // namespace halops::glue

#endif
