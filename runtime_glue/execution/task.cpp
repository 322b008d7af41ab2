#include "execution/task.h"

#include <algorithm>

#include "execution/halide_hooks.h"
#include "execution/thread_pool.h"

namespace halops::glue {
namespace {

// Copying this much takes about as long as handing work to another thread.
constexpr double kBytesPerThread = 256 * 1024;

// Threads take whole images, or whole tasks, only where each gets this many.
constexpr int kWholeToThread = 2;

// Halide counts the iterations of a parallel loop in an int.
constexpr int64_t kMostTilesAtOnce = 1 << 30;

// Shares the calls of `body` among the threads that are left, and returns the first error code.
template <typename Body>
int for_each_index(int64_t count, const Body& body) {
  if (count == 1) return body(0);
  struct Part {
    const Body& body;
    int64_t first;
  };
  // NOLINTNEXTLINE(readability-non-const-parameter): Halide's signature.
  const auto each = [](void* /*user_context*/, int index, uint8_t* closure) {
    const Part& part = *reinterpret_cast<const Part*>(closure);
    return part.body(part.first + index);
  };
  for (Part part{body, 0}; part.first < count; part.first += kMostTilesAtOnce) {
    const auto size = static_cast<int>(std::min(count - part.first, kMostTilesAtOnce));
    if (const int status = halide_do_par_for(nullptr, each, 0, size, reinterpret_cast<uint8_t*>(&part)))
      return status;
  }
  return 0;
}

template <typename Body>
int with_scratch(int64_t bytes, const Body& body) {
  if (bytes == 0) return body(nullptr);
  void* scratch = halide_malloc(nullptr, bytes);
  if (scratch == nullptr) return halide_error_code_out_of_memory;
  const int status = body(scratch);
  halide_free(nullptr, scratch);
  return status;
}

struct Run {
  const Task& task;
  TensorData data;
  void* stream;
  int threads;

  int run_chains(const std::vector<Chain>& chains, const TensorData& first, const Axes& outer) const {
    const auto count = static_cast<int64_t>(chains.size());
    return for_each_index(count * index_count(outer), [&](int64_t index) {
      const TensorData tensors = advanced(first, outer, index / count);
      return with_scratch(task.scratch_bytes, [&](void* scratch) {
        for (const Link& link : chains[index % count]) {
          if (const int status = link.step.run(link.bound(tensors, scratch), stream)) return status;
        }
        return 0;
      });
    });
  }

  int load_and_run(int64_t image) const {
    const TensorData tensors = advanced(data, task.outer, image);
    return with_scratch(task.loaded_bytes, [&](void* loaded) {
      const int status = run_chains(task.loaders, {tensors[kInput], nullptr, loaded}, {});
      return status != 0 ? status : run_chains(task.tiles, {loaded, tensors[kSecond], tensors[kOutput]}, {});
    });
  }

  static int run_all(void* self) {
    const Run& run = *static_cast<const Run*>(self);
    if (run.task.loaders.empty()) return run.run_chains(run.task.tiles, run.data, run.task.outer);
    constexpr int64_t kSmallImageBytes = 4 << 20;
    const int64_t images = index_count(run.task.outer);
    if (images >= kWholeToThread * run.threads && run.task.loaded_bytes <= kSmallImageBytes)
      return for_each_index(images, [&](int64_t image) { return run.load_and_run(image); });
    int status = 0;
    for (int64_t image = 0; image < images && status == 0; ++image) status = run.load_and_run(image);
    return status;
  }
};

// Cheap calls are not worth waking threads for.
int32_t threads_for(double work, const halops_context& context) {
  const double worthwhile = 1 + work / kBytesPerThread;
  return worthwhile < 2 ? 1 : static_cast<int32_t>(std::min<double>(allowed_threads(context), worthwhile));
}

// What threads could share at once.
double shared_work(const Task& task) {
  const Step& main = task.main_step();
  if (is_gpu(main.kernel().identity.target)) return 0;
  const auto tiles = static_cast<double>(task.tiles.size()) * static_cast<double>(index_count(task.outer));
  return tiles == 1 ? main.work_of_call() : tiles * main.work();
}

struct RunOfTasks {
  const Work& work;
  const TensorData& data;

  static int run_all(void* self) {
    const RunOfTasks& all = *static_cast<const RunOfTasks*>(self);
    return for_each_index(static_cast<int64_t>(all.work.size()), [&](int64_t index) {
      const Task& task = all.work[index];
      Run run{task, task.moved(all.data), nullptr, 1};
      return Run::run_all(&run);
    });
  }
};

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
  data = moved(data);
  for (int64_t part = 0; part < deferred_parts; ++part) {
    for (const Task& task : plan_part(part)) task.run(data, context, workspace);
  }
  if (tiles.empty()) return;
  Run run{*this, data, context.stream, threads_for(shared_work(*this), context)};
  call_kernels(Run::run_all, &run, context.pool, run.threads, workspace);
}

void run_in_any_order(const Work& work, const TensorData& data, const halops_context& context,
                      Workspace& workspace) {
  double total = 0;
  double largest = 0;
  for (const Task& task : work) {
    const double of_task = shared_work(task);
    total += of_task;
    largest = std::max(largest, of_task);
  }
  const int threads = threads_for(total, context);
  if (threads > 1 && total >= kWholeToThread * threads * largest) {
    RunOfTasks run{work, data};
    return call_kernels(RunOfTasks::run_all, &run, context.pool, threads, workspace);
  }
  for (const Task& task : work) task.run(data, context, workspace);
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
