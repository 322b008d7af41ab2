#include "execution/halide_hooks.h"

#include <HalideRuntime.h>
#include <array>

#include <atomic>
#include <cstdio>
#include <utility>

#include "base/refusal.h"
#include "execution/thread_pool.h"

namespace halops::glue {
namespace {

struct Call {
  const halops_thread_pool& pool;
  Workspace& workspace;
  std::atomic<const Kernel*> failed{nullptr};
  std::atomic<bool> has_message{false};
  std::array<char, HALOPS_MAX_MESSAGE> message{};
};

struct Assignment {
  Call* call = nullptr;
  int threads = 1;  // That a parallel loop on this thread may use.
  Scratch* scratch = nullptr;
  int worker = 0;
};

// Empty where a user calls a pipeline directly.
thread_local Assignment current;

class ScopedAssignment {
 public:
  explicit ScopedAssignment(const Assignment& assignment) : outer_(std::exchange(current, assignment)) {}
  ScopedAssignment(const ScopedAssignment&) = delete;
  ScopedAssignment& operator=(const ScopedAssignment&) = delete;
  ~ScopedAssignment() { current = outer_; }

 private:
  Assignment outer_;
};

struct ParallelLoop {
  Assignment outer;
  halide_task_t task;
  int first;
  int count;
  uint8_t* closure;
  std::atomic<int> status{0};

  int run() {
    // While it waits, a host's pool may run other work on this thread.
    const ScopedAssignment unassigned({});
    parallel_for(outer.call->pool, outer.threads, count, run_tasks, this);
    return status;
  }

  static void run_tasks(void* self, int worker, int begin, int end) {
    auto& loop = *static_cast<ParallelLoop*>(self);
    // Of nested loops, the outermost one with several tasks gets the threads. In the others, `worker` is 0.
    worker += loop.outer.worker;
    Call& call = *loop.outer.call;
    const ScopedAssignment assignment(
        {&call, loop.count == 1 ? loop.outer.threads : 1, &call.workspace.of_worker(worker), worker});
    for (int i = begin; i < end && loop.status.load(std::memory_order_relaxed) == 0; ++i) {
      if (const int status = loop.task(nullptr, loop.first + i, loop.closure)) loop.status = status;
    }
  }
};

template <typename Arguments>
int run_for(Call& call, int threads, int (*function)(Arguments), Arguments arguments) {
  call.workspace.reserve_workers(threads);
  const ScopedAssignment assignment({&call, threads, &call.workspace.outside_loops()});
  return function(arguments);
}

bool is_out_of_memory(int status) {
  return status == halide_error_code_out_of_memory || status == halide_error_code_buffer_allocation_too_large;
}

// Kernels report a bad buffer by its code alone: see generators/kernels/common/short_checks.h.
const char* message_of(const Call& call, int status) {
  if (call.has_message) return call.message.data();
  switch (status) {
    case halide_error_code_out_of_memory: return "out of scratch memory";
    case halide_error_code_bad_type: return "a buffer has the wrong type";
    case halide_error_code_bad_dimensions: return "a buffer has the wrong number of dimensions";
    case halide_error_code_buffer_argument_is_null:
    case halide_error_code_host_is_null: return "a buffer is null";
    case halide_error_code_access_out_of_bounds: return "a buffer is too small";
    default: return "an argument's value, extents or strides are not the kernel's";
  }
}

}  // namespace

void call_kernels(int (*body)(void*), void* closure, const halops_thread_pool& pool, int threads,
                  Workspace& workspace) {
  Call call{pool, workspace};
  const int status = run_for(call, threads, body, closure);
  if (status == 0) return;
  const char* name = call.failed == nullptr ? "a tile" : call.failed.load()->identity.name;
  if (is_out_of_memory(status)) fail(HALOPS_OUT_OF_MEMORY, "out of scratch memory for ", name);
  fail(HALOPS_INTERNAL_ERROR, "kernel ", name, " failed with code ", status, ": ", message_of(call, status));
}

int call_kernel(const Kernel& kernel, void** arguments) {
  const int status = kernel.function(arguments);
  if (status != 0) current.call->failed = &kernel;
  return status;
}

void call_pipeline(int (&pipeline)(void**), void** arguments, const halops_context& context) {
  Workspace workspace;
  workspace.begin_run(context.scratch);
  Call call{context.pool, workspace};
  const int status = run_for(call, context.threads, &pipeline, arguments);
  if (status != 0)
    fail(is_out_of_memory(status) ? HALOPS_OUT_OF_MEMORY : HALOPS_INVALID_ARGUMENT, message_of(call, status));
}

}  // namespace halops::glue

using namespace halops::glue;

// The runtime's own definitions are weak. An app never sees these: see cmake/Seal.cmake.

// NOLINTNEXTLINE(readability-non-const-parameter): Halide's signature.
int halide_do_par_for(void* /*user_context*/, halide_task_t task, int min, int size, uint8_t* closure) {
  if (current.call != nullptr) return ParallelLoop{current, task, min, size, closure}.run();
  try {
    const int threads = halops_default_threads();
    const halops_thread_pool own_pool{};
    Workspace workspace;
    workspace.reserve_workers(threads);
    Call call{own_pool, workspace};
    return ParallelLoop{{&call, threads}, task, min, size, closure}.run();
  } catch (const std::bad_alloc&) {
    return halide_error_code_out_of_memory;
  }
}

void* halide_malloc(void* user_context, size_t x) {
  return current.call == nullptr ? halide_default_malloc(user_context, x) : current.scratch->allocate(x);
}

void halide_free(void* user_context, void* ptr) {
  if (current.call == nullptr) return halide_default_free(user_context, ptr);
  current.scratch->release(ptr);
}

// A pipeline goes on to return its error code.
void halide_error(void* /*user_context*/, const char* message) {
  if (current.call == nullptr || current.call->has_message.exchange(true)) return;
  static_cast<void>(std::snprintf(current.call->message.data(), HALOPS_MAX_MESSAGE, "%s", message));
}
