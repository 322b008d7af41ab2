#include "execution/halide_hooks.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <utility>

#include "execution/scratch.h"
#include "execution/thread_pool.h"
#include "shapes/refusal.h"

namespace halops::glue {
namespace {

struct Call {
  halops_allocator allocator;
  std::atomic<bool> has_message{false};
  std::array<char, HALOPS_MAX_MESSAGE> message{};
};

struct Assignment {
  Call* call = nullptr;
  int threads = 1;  // That a parallel loop on this thread may use.
  Scratch* scratch = nullptr;
};

// Empty on a thread that runs one of the app's own pipelines, which keeps the hooks that it had.
thread_local Assignment current;

class ScopedAssignment {
 public:
  ScopedAssignment(Call& call, int threads)
      : scratch_(call.allocator), outer_(std::exchange(current, {&call, threads, &scratch_})) {}
  ScopedAssignment(const ScopedAssignment&) = delete;
  ScopedAssignment& operator=(const ScopedAssignment&) = delete;
  ~ScopedAssignment() { current = outer_; }

 private:
  Scratch scratch_;
  Assignment outer_;
};

struct Hooks {
  halide_do_par_for_t parallel_loop = halide_default_do_par_for;
  halide_malloc_t allocate = halide_default_malloc;
  halide_free_t release = halide_default_free;
  halide_error_handler_t error = nullptr;
} previous;

struct ParallelLoop {
  Call* call;
  int threads;  // For the loops inside.

  halide_task_t task;
  int first;
  uint8_t* closure;
  std::atomic<int> status{0};

  static void run(void* self, int begin, int end) {
    auto& loop = *static_cast<ParallelLoop*>(self);
    const ScopedAssignment assignment(*loop.call, loop.threads);
    for (int i = begin; i < end && loop.status.load(std::memory_order_relaxed) == 0; ++i) {
      if (const int status = loop.task(nullptr, loop.first + i, loop.closure)) loop.status = status;
    }
  }
};

int parallel_loop(void* user_context, halide_task_t task, int first, int count, uint8_t* closure) {
  if (current.call == nullptr) return previous.parallel_loop(user_context, task, first, count, closure);
  // Of nested loops, the outermost one with several tasks gets the threads.
  const int threads = current.threads;
  const bool hand_down = count == 1;
  ParallelLoop loop{current.call, hand_down ? threads : 1, task, first, closure};
  parallel_for(threads, count, ParallelLoop::run, &loop);
  return loop.status;
}

void* allocate(void* user_context, size_t bytes) {
  if (current.call == nullptr) return previous.allocate(user_context, bytes);
  return current.scratch->allocate(bytes);
}

void release(void* user_context, void* block) {
  if (current.call == nullptr) return previous.release(user_context, block);
  current.scratch->release(block);
}

void error(void* user_context, const char* message) {
  if (current.call == nullptr) return previous.error(user_context, message);
  if (current.call->has_message.exchange(true)) return;
  static_cast<void>(std::snprintf(current.call->message.data(), HALOPS_MAX_MESSAGE, "%s", message));
}

bool install_hooks() {
  previous.parallel_loop = halide_set_custom_do_par_for(parallel_loop);
  previous.allocate = halide_set_custom_malloc(allocate);
  previous.release = halide_set_custom_free(release);
  previous.error = halide_set_error_handler(error);
  return true;
}

}  // namespace

void call_kernel(const Kernel& kernel, void** arguments, int threads, const halops_allocator& scratch) {
  [[maybe_unused]] static const bool installed = install_hooks();
  Call call{scratch};
  const ScopedAssignment assignment(call, threads);
  const int status = kernel.function(arguments);
  if (status == halide_error_code_out_of_memory || status == halide_error_code_buffer_allocation_too_large) {
    fail(HALOPS_OUT_OF_MEMORY, "out of scratch memory in kernel ", kernel.identity.name);
  }
  // Halide's runtime gives the generic error where the driver does not take a kernel's code.
  const bool is_driver_error = status == halide_error_code_gpu_device_error ||
                               (status == halide_error_code_generic_error && is_gpu(kernel.identity.target));
  if (status != 0)
    fail(is_driver_error ? HALOPS_DEVICE_ERROR : HALOPS_INTERNAL_ERROR, "kernel ", kernel.identity.name,
         " failed: ", call.message.data());
}

}  // namespace halops::glue
