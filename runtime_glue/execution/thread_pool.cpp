#include "execution/thread_pool.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <thread>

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

  // Takes a share of what is left: long runs of neighbours first, and single tasks to even out the end.
  void work() {
    int begin = next_task.load();
    while (begin < count) {
      const int end = begin + std::max(1, (count - begin) / (2 * threads));
      if (!next_task.compare_exchange_weak(begin, end)) continue;
      tasks(closure, begin, end);
      begin = next_task.load();
    }
  }
};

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
    job.work();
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
      Job& job = await_job();
      job.work();
      --job.helpers;
    }
  }

  Job& await_job() {
    const auto give_up = std::chrono::steady_clock::now() + kSpinTime;
    while (vacancies_.load() == 0 && std::chrono::steady_clock::now() < give_up) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    has_vacancy_.wait(lock, [this] { return vacancies_.load() > 0; });
    Job* job = jobs_;
    while (job->vacancies == 0) job = job->next_job;
    --job->vacancies;
    --vacancies_;
    ++job->helpers;
    return *job;
  }

  std::mutex mutex_;
  std::condition_variable has_vacancy_;
  std::atomic<int> vacancies_{0};
  Job* jobs_ = nullptr;
  int workers_ = 0;
};

// Never destroyed, since its workers outlive main(). A child of fork() has none of them, and starts afresh.
Pool& pool() {
  alignas(Pool) static unsigned char storage[sizeof(Pool)];
  static Pool* const instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (storage) Pool; });
    return new (storage) Pool;
  }();
  return *instance;
}

int count_default_threads() {
  const char* variable = std::getenv("HL_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe): read once.
  int64_t threads = variable == nullptr ? 0 : std::strtoll(variable, nullptr, 10);
  if (threads <= 0) {
    cpu_set_t cpus;
    threads = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus)
                                                            : std::thread::hardware_concurrency();
  }
  return static_cast<int>(std::clamp<int64_t>(threads, 1, kMaxThreads));
}

}  // namespace

void parallel_for(int threads, int count, TaskRange tasks, void* closure) {
  threads = std::min({threads, count, kMaxThreads});
  if (threads <= 1) return tasks(closure, 0, count);
  Job job{tasks, closure, count, threads, threads - 1};
  pool().run(job);
}

}  // namespace halops::glue

int32_t halops_default_threads(void) {
  static const int threads = halops::glue::count_default_threads();
  return threads;
}
