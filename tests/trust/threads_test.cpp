// Many callers, the host's pool, and the default pool under affinity, quotas and fork().
#include <gtest/gtest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>

#include "execution/cgroup.h"
#include "halops/halops.hpp"
#include "support/rig.h"

namespace halops::test {
namespace {

Rig threaded_rig() { return {"resize sizes=300,400 mode=cubic", {{HALOPS_FLOAT32, {2, 3, 100, 150}}}}; }

int64_t thread_count() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

template <typename Body>
void on_threads(int count, Body body) {
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back(body, i);
  for (std::thread& thread : threads) thread.join();
}

template <typename Check>
bool holds_in_child(Check check) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(check() ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

TEST(Threads, WorkersTakeTheCallersFloatingPointMode) {
  const std::vector<float> image(size_t{4} * 600 * 600, 0.1F);
  auto options = defaults<halops_resize_options>();
  options.sizes = ints({1500, 1500});
  const auto bytes_on = [&](int threads) {
    Context context;
    context.threads = threads;
    const Tensor result = resize(View(image.data(), {1, 4, 600, 600}), options, context);
    return std::string(result.elements<char>(), result.byte_count());
  };
  const std::string to_nearest = bytes_on(3);
  std::fesetround(FE_UPWARD);
  const std::string serial = bytes_on(1);
  const std::string threaded = bytes_on(3);
  std::fesetround(FE_TONEAREST);
  EXPECT_TRUE(serial != to_nearest);
  EXPECT_TRUE(serial == threaded);
  EXPECT_TRUE(bytes_on(3) == to_nearest);
}

TEST(Threads, SixteenCallersEachGetTheirOwnResultAndMessage) {
  constexpr int kCallers = 16;
  struct Work {
    Rig good, refused, starved;
    int wrong_statuses = 0;
    std::string wrong_messages = {};
  };
  std::vector<Work> work;
  for (int64_t i = 0; i < kCallers; ++i) {
    const Input x{i % 2 == 0 ? HALOPS_UINT8 : HALOPS_FLOAT32, {1, 3, 60 + i, 90 + 3 * i}};
    const std::string size = std::to_string(100 + 7 * i);
    const std::array<std::string, 4> operations = {"resize mode=cubic sizes=90,", "affine_sample sizes=80,",
                                                   "dilation2d pads=1,2,3,", "pad axes=3 mode=wrap pads=5,"};
    std::vector<Input> inputs = {x};
    if (i % 4 == 1) inputs.push_back({HALOPS_FLOAT32, {1, 2, 3}});
    if (i % 4 == 2) inputs.push_back({x.dtype, {3, 3, 3}});
    work.push_back({Rig(operations[i % 4] + size, inputs, i),
                    Rig("space_to_depth block_size=" + size, {x}, Extents{1}),
                    Rig("resize sizes=90," + size, {x})});
    work.back().good.context.threads = 3;
    work.back().starved.context.scratch = {[](void* /*user*/, size_t /*bytes*/) -> void* { return nullptr; },
                                           [](void* /*user*/, void* /*block*/) {}, nullptr};
  }

  on_threads(kCallers, [&](int i) {
    Work& mine = work[i];
    const auto expect = [&](Rig& rig, halops_status status, const std::string& words) {
      mine.wrong_statuses += rig.run() == status ? 0 : 1;
      const std::string message = rig.context.message;
      if (words.empty() ? !message.empty() : message.find(words) == std::string::npos)
        mine.wrong_messages += message + "\n";
    };
    for (int round = 0; round < 20; ++round) {
      expect(mine.refused, HALOPS_INVALID_ARGUMENT, "multiple of " + std::to_string(100 + 7 * i));
      expect(mine.starved, HALOPS_OUT_OF_MEMORY, i % 2 == 0 ? "u8_by" : "f32_by");
      expect(mine.good, HALOPS_OK, "");
    }
  });
  for (const Work& done : work) {
    SCOPED_TRACE(done.good.call.operation.text());
    EXPECT_EQ(done.wrong_statuses, 0);
    EXPECT_EQ(done.wrong_messages, "");
    EXPECT_EQ(done.good.mismatch(), "");
    EXPECT_TRUE(done.refused.output_is_untouched());
  }
}

using Task = void (*)(void*, int32_t);

TEST(HostPool, MayRunTasksOnItsOwnThreadsOrInTurn) {
  const auto on_new_threads = [](void* counts, Task task, void* closure, int32_t count) {
    static_cast<std::vector<int>*>(counts)->push_back(count);
    on_threads(count, [&](int i) { task(closure, i); });
  };
  const auto backwards = [](void* counts, Task task, void* closure, int32_t count) {
    static_cast<std::vector<int>*>(counts)->push_back(count);
    while (count > 0) task(closure, --count);
  };
  for (const auto run : {+on_new_threads, +backwards}) {
    Rig rig = threaded_rig();
    std::vector<int> counts;
    rig.context.threads = 3;
    rig.context.pool = {run, &counts};
    ASSERT_EQ(rig.run(), HALOPS_OK) << rig.context.message;
    EXPECT_EQ(rig.mismatch(), "");
    EXPECT_EQ(counts, std::vector<int>{3});
  }
}

// A child of fork() starts with one thread, so these can count the library's.

TEST(Fork, HostPoolKeepsTheLibraryFromStartingThreads) {
  EXPECT_TRUE(holds_in_child([] {
    Rig rig = threaded_rig();
    rig.context.threads = 4;
    rig.context.pool.run = [](void* /*user*/, Task task, void* closure, int32_t count) {
      for (int32_t i = 0; i < count; ++i) task(closure, i);
    };
    return rig.run() == HALOPS_OK && thread_count() == 1;
  }));
}

TEST(Fork, ChildGetsWorkersOfItsOwnEvenIfTheParentWasInACall) {
  Rig busy = threaded_rig();
  Rig rig = threaded_rig();
  busy.context.threads = rig.context.threads = 3;
  const Planned planned = busy.plan();
  std::atomic<int> runs = 0;
  std::atomic<bool> is_done = false;
  std::thread caller([&] {
    while (!is_done) runs += planned.run(&busy.context, busy.tensors) == HALOPS_OK ? 1 : 0;
  });
  while (runs < 2) std::this_thread::yield();
  for (int child = 0; child < 5; ++child) {
    EXPECT_TRUE(holds_in_child([&] {
      return planned.run(&rig.context, rig.tensors) == HALOPS_OK && thread_count() == 3 &&
             rig.mismatch().empty();
    }));
  }
  is_done = true;
  caller.join();
}

TEST(Fork, ChildThatPinsItselfToOneCpuUsesOneThread) {
  ASSERT_GE(halops_default_threads(), 1);
  EXPECT_TRUE(holds_in_child([] {
    unsetenv("HL_NUM_THREADS");
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    if (halops_default_threads() !=
        std::min<double>({256, CPU_COUNT(&cpus) * 1.0, std::ceil(glue::cgroup_cpus())}))
      return false;
    CPU_ZERO(&cpus);
    CPU_SET(sched_getcpu(), &cpus);
    return sched_setaffinity(0, sizeof cpus, &cpus) == 0 && halops_default_threads() == 1 &&
           threaded_rig().run() == HALOPS_OK && thread_count() == 1;
  }));
}

class Cgroup : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }
  double cpus() const { return glue::cgroup_cpus(root_.c_str()); }
  double memory() const { return glue::cgroup_memory_bytes(root_.c_str()); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "halops-cgroup-" + std::to_string(getpid());
};

TEST_F(Cgroup, V2TakesTheTightestLimitAboveTheProcess) {
  EXPECT_EQ(cpus(), INFINITY);
  write("proc/self/cgroup", "0::/pod/app");
  write("sys/fs/cgroup/pod/app/cpu.max", "max 100000");
  write("sys/fs/cgroup/pod/app/memory.max", "max");
  write("sys/fs/cgroup/other/cpu.max", "1000 100000");
  EXPECT_EQ(cpus(), INFINITY);
  EXPECT_EQ(memory(), INFINITY);
  write("sys/fs/cgroup/pod/cpu.max", "125000 50000");
  write("sys/fs/cgroup/cpu.max", "800000 100000");
  write("sys/fs/cgroup/pod/memory.max", "1073741824");
  EXPECT_EQ(cpus(), 2.5);
  EXPECT_EQ(memory(), 1 << 30);
}

TEST_F(Cgroup, V1FindsAContainersOwnGroupAtTheTopOfTheMount) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n0::/");
  write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(cpus(), INFINITY);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1073741824");
  EXPECT_EQ(cpus(), 0.5);
  EXPECT_EQ(memory(), 1 << 30);
}

}  // namespace
}  // namespace halops::test
