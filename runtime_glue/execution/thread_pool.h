#ifndef HALOPS_EXECUTION_THREAD_POOL_H
#define HALOPS_EXECUTION_THREAD_POOL_H

#include "halops/types.h"

namespace halops::glue {

// Does the tasks [begin, end). No two threads have the same `worker` at once; it counts from 0.
using TaskRange = void (*)(void* closure, int worker, int begin, int end);

// Does `count` tasks on up to `threads` threads, and returns when all are done. Unless the host has a pool,
// the caller is one of them, and calls from different threads share the others.
void parallel_for(const halops_thread_pool& host, int threads, int count, TaskRange tasks, void* closure);

int allowed_threads(const halops_context& context);

}  // namespace halops::glue

#endif
