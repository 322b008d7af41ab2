#include "execution/task.h"

#include <algorithm>

#include "execution/halide_hooks.h"
#include "execution/thread_pool.h"

namespace halops::glue {
namespace {

// Copying this much takes about as long as handing work to another thread.
constexpr double kBytesPerThread = 256 * 1024;

// Halide counts the iterations of a parallel loop in an int.
constexpr int64_t kMostTilesAtOnce = 1 << 30;

struct Run {
  const Task& task;
  TensorData data;
  void* stream;
  int64_t first_tile = 0;

  int run_tile(int64_t index) const {
    const auto count = static_cast<int64_t>(task.tiles.size());
    const TensorData tensors = advanced(data, task.outer, index / count);
    void* scratch = nullptr;
    if (task.scratch_bytes > 0) {
      scratch = halide_malloc(nullptr, task.scratch_bytes);
      if (scratch == nullptr) return halide_error_code_out_of_memory;
    }
    int status = 0;
    for (const Link& link : task.tiles[index % count]) {
      status = link.step.run(link.bound(tensors, scratch), stream);
      if (status != 0) break;
    }
    if (scratch != nullptr) halide_free(nullptr, scratch);
    return status;
  }

  static int run_all(void* self) {
    Run& run = *static_cast<Run*>(self);
    const int64_t count = static_cast<int64_t>(run.task.tiles.size()) * index_count(run.task.outer);
    if (count == 1) return run.run_tile(0);
    // NOLINTNEXTLINE(readability-non-const-parameter): Halide's signature.
    const auto each = [](void* /*user_context*/, int index, uint8_t* closure) {
      const Run& shared = *reinterpret_cast<const Run*>(closure);
      return shared.run_tile(shared.first_tile + index);
    };
    for (; run.first_tile < count; run.first_tile += kMostTilesAtOnce) {
      const auto size = static_cast<int>(std::min(count - run.first_tile, kMostTilesAtOnce));
      if (const int status = halide_do_par_for(nullptr, each, 0, size, static_cast<uint8_t*>(self)))
        return status;
    }
    return 0;
  }
};

// Cheap calls are not worth waking threads for.
int32_t threads_for(const Task& task, const halops_context& context) {
  const Step& main = task.main_step();
  if (is_gpu(main.kernel().identity.target)) return 1;
  const auto tiles = static_cast<double>(task.tiles.size()) * static_cast<double>(index_count(task.outer));
  const double worthwhile = 1 + (tiles == 1 ? main.work_of_call() : tiles * main.work()) / kBytesPerThread;
  return worthwhile < 2 ? 1 : static_cast<int32_t>(std::min<double>(allowed_threads(context), worthwhile));
}

}  // namespace

TensorData Link::bound(const TensorData& tensors, void* scratch) const {
  TensorData data;
  for (int role = 0; role < kRoles; ++role) {
    const auto& [tensor, offset] = at[role];
    auto* base = static_cast<uint8_t*>(tensor ? tensors[*tensor] : scratch);
    data[role] = base == nullptr ? nullptr : base + offset;
  }
  return data;
}

void Task::run(TensorData data, const halops_context& context, Workspace& workspace) const {
  data = advanced(data, Axis{1, offsets}, 1);
  for (int64_t part = 0; part < deferred_parts; ++part) {
    for (const Task& task : plan_part(part)) task.run(data, context, workspace);
  }
  if (tiles.empty()) return;
  Run run{*this, data, context.stream};
  call_kernels(Run::run_all, &run, context.pool, threads_for(*this, context), workspace);
}

Work only(Task task) {
  Work work;
  work.push_back(std::move(task));
  return work;
}

Work only(Link link) {
  Work work(1);
  work[0].tiles.emplace_back().push_back(std::move(link));
  return work;
}

void append(Work& work, Work more, int64_t output_offset) {
  for (Task& task : more) task.offsets[kOutput] += output_offset;
  if (work.empty()) return work.swap(more);
  std::move(more.begin(), more.end(), std::back_inserter(work));
}

}  // namespace halops::glue
