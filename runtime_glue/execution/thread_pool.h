#ifndef HALOPS_EXECUTION_THREAD_POOL_H
#define HALOPS_EXECUTION_THREAD_POOL_H

namespace halops::glue {

// Does the tasks [begin, end).
using TaskRange = void (*)(void* closure, int begin, int end);

// Does `count` tasks on up to `threads` threads, the caller's among them, and returns when all are done.
// Calls from different threads share one pool of workers.
void parallel_for(int threads, int count, TaskRange tasks, void* closure);

}  // namespace halops::glue

#endif
