#include "execution/thread_pool.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <thread>
#include <utility>

#include "execution/cgroup.h"
#include "halops/halops.h"

namespace halops::glue {
namespace {

constexpr int kMaxThreads = 256;

// Waking a sleeper costs tens of microseconds, so a worker first looks out for a next call.
constexpr std::chrono::microseconds kSpinTime{100};

struct Job {
  TaskRange tasks;
  void* closure;
  int count;
  int threads;
  int vacancies;  // Guarded by the pool's mutex, as is `next_job`.
  Job* next_job = nullptr;
  std::atomic<int> next_task{0};
  std::atomic<int> helpers{0};
  std::fenv_t callers_mode{};

  // Takes a share of what is left: long runs of neighbours first, and single tasks to even out the end.
  void work(int worker) {
    // The mode says whether denormals are flushed, and results must not depend on who computes them.
    std::fenv_t own_mode;
    std::fegetenv(&own_mode);
    std::fesetenv(&callers_mode);
    int begin = next_task.load();
    while (begin < count) {
      const int end = begin + std::max(1, (count - begin) / (2 * threads));
      if (!next_task.compare_exchange_weak(begin, end)) continue;
      tasks(closure, worker, begin, end);
      begin = next_task.load();
    }
    std::fesetenv(&own_mode);
  }
};

// A plugin that links the library must not be unmapped under the workers, which never end.
void keep_code_loaded() {
  Dl_info module{};
  if (dladdr(reinterpret_cast<void*>(&keep_code_loaded), &module) != 0)
    dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

class Pool {
 public:
  void run(Job& job) {
    {
      const std::lock_guard lock(mutex_);
      hire(job.vacancies);
      job.next_job = jobs_;
      jobs_ = &job;
      vacancies_ += job.vacancies;
    }
    for (int helper = 1; helper < job.threads; ++helper) has_vacancy_.notify_one();
    job.work(0);
    {
      const std::lock_guard lock(mutex_);
      vacancies_ -= job.vacancies;
      Job** link = &jobs_;
      while (*link != &job) link = &(*link)->next_job;
      *link = job.next_job;
    }
    while (job.helpers.load() > 0) std::this_thread::yield();
  }

 private:
  void hire(int wanted) {
    try {
      for (; workers_ < wanted; ++workers_) std::thread([this] { serve(); }).detach();
    } catch (const std::exception&) {
      // The threads that there are do all the work.
    }
  }

  [[noreturn]] void serve() {
    for (;;) {
      const auto [job, worker] = await_job();
      job->work(worker);
      --job->helpers;
    }
  }

  std::pair<Job*, int> await_job() {
    const auto give_up = std::chrono::steady_clock::now() + kSpinTime;
    while (vacancies_.load() == 0 && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    has_vacancy_.wait(lock, [this] { return vacancies_.load() > 0; });
    Job* job = jobs_;
    while (job->vacancies == 0) job = job->next_job;
    --vacancies_;
    ++job->helpers;
    return {job, job->vacancies--};
  }

  std::mutex mutex_;
  std::condition_variable has_vacancy_;
  std::atomic<int> vacancies_{0};
  Job* jobs_ = nullptr;
  int workers_ = 0;
};

// Not local statics, whose guards fork() could leave held.
std::atomic<Pool*> the_pool{nullptr};
std::atomic<int> known_quota{0};
std::atomic<int64_t> known_request{-1};

// A child of fork() has none of the workers, and may get other limits.
[[gnu::constructor]] void start_afresh_after_fork() {
  pthread_atfork(nullptr, nullptr, [] {
    the_pool = nullptr;
    known_quota = 0;
    known_request = -1;
  });
}

// Never destroyed, since its workers outlive main(). Null if there is no memory for it.
Pool* pool() {
  Pool* existing = the_pool.load();
  if (existing != nullptr) return existing;
  keep_code_loaded();
  Pool* const made = new (std::nothrow) Pool;
  if (the_pool.compare_exchange_strong(existing, made)) return made;
  delete made;
  return existing;
}

int quota_threads() {
  try {
    if (known_quota == 0)
      known_quota = static_cast<int>(std::clamp<double>(std::ceil(cgroup_cpus()), 1, kMaxThreads));
    return known_quota;
  } catch (const std::bad_alloc&) {
    return 1;
  }
}

// Asked each time, since a worker process often pins itself after it has started.
int usable_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0
             ? CPU_COUNT(&cpus)
             : static_cast<int>(std::thread::hardware_concurrency());
}

// Read once, since getenv races with setenv.
int64_t threads_from_environment() {
  if (known_request < 0) {
    const char* variable = std::getenv("HL_NUM_THREADS");
    known_request = variable == nullptr ? 0 : std::max(std::strtoll(variable, nullptr, 10), 0LL);
  }
  return known_request;
}

}  // namespace

void parallel_for(const halops_thread_pool& host, int threads, int count, TaskRange tasks, void* closure) {
  threads = std::min(threads, count);
  if (threads <= 1) return tasks(closure, 0, 0, count);
  Job job{tasks, closure, count, threads, threads - 1};
  std::fegetenv(&job.callers_mode);
  if (host.run != nullptr) {
    const auto work = [](void* shared, int32_t worker) { static_cast<Job*>(shared)->work(worker); };
    return host.run(host.user, work, &job, threads);
  }
  if (Pool* const own = pool()) return own->run(job);
  job.work(0);
}

int allowed_threads(const halops_context& context) {
  return context.threads > 0 ? std::min(context.threads, kMaxThreads) : halops_default_threads();
}

}  // namespace halops::glue

using namespace halops::glue;

int32_t halops_default_threads(void) {
  const int64_t requested = threads_from_environment();
  const int64_t threads = requested > 0 ? requested : std::min(usable_cpus(), quota_threads());
  return static_cast<int32_t>(std::clamp<int64_t>(threads, 1, kMaxThreads));
}
