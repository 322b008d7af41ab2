// Counts every allocation of the library, and fails each in turn. The linker sends malloc and free here.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

#include "draw/draw.h"
#include "support/rig.h"
#include "support/shape_refusals.h"

namespace {

constexpr int64_t kNever = -1;

std::atomic<int64_t> allocations = 0;
std::atomic<int64_t> live_blocks = 0;
std::atomic<int64_t> failing_allocation = kNever;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" {
void* __real_malloc(size_t bytes);
void __real_free(void* block);

void* __wrap_malloc(size_t bytes) {
  if (allocations++ == failing_allocation) return nullptr;
  ++live_blocks;
  return __real_malloc(bytes);
}

void __wrap_free(void* block) {
  if (block != nullptr) --live_blocks;
  __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier)

void* operator new(size_t bytes) {
  if (void* block = std::malloc(bytes)) return block;
  throw std::bad_alloc();
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { std::free(block); }

namespace halops::test {
namespace {

template <typename Body>
int64_t allocations_in(Body body) {
  const int64_t before = allocations;
  body();
  return allocations - before;
}

// Returns how many of the failures gave a status. The others were of memory that the call can do without.
template <typename Body>
int fail_each_allocation(const halops_context& context, halops_status usual, Body body) {
  EXPECT_EQ(body(), usual) << context.message;  // Also starts the threads and fills the tables that stay.
  int statuses = 0;
  for (int64_t nth = 0;; ++nth) {
    const int64_t live_before = live_blocks;
    failing_allocation = allocations + nth;
    const halops_status status = body();
    const bool has_failed = failing_allocation.exchange(kNever) < allocations;
    EXPECT_EQ(live_blocks - live_before, 0) << "blocks leak where allocation " << nth << " fails";
    if (status != usual) {
      EXPECT_TRUE(has_failed && status == HALOPS_OUT_OF_MEMORY && context.message[0] != '\0')
          << context.message;
      ++statuses;
    }
    if (!has_failed) return statuses;
  }
}

// Small calls that reach most kinds of kernel.
std::vector<Rig> varied_rigs(int rounds) {
  std::vector<Rig> rigs = example_rigs();
  rigs.push_back(
      {"preprocess sizes=40,40 fit=letterbox", {{HALOPS_UINT8, {30, 90, 3}}, {HALOPS_UINT8, {90, 20}}}});
  Random random(6);
  for (int round = 0; round < rounds; ++round) {
    for (const Draw draw : kFamilies) {
      const Call call = draw(random, Size::kSmall);
      rigs.emplace_back(call.operation.text(), call.inputs);
    }
  }
  for (Rig& rig : rigs) rig.context.threads = 3;
  return rigs;
}

TEST(Allocation, EachCanFailInACallAndInAKeptPlan) {
  for (Rig& rig : varied_rigs(6)) {
    SCOPED_TRACE(rig.call.operation.text());
    const int in_one_shot = fail_each_allocation(rig.context, HALOPS_OK, [&] { return rig.run(); });
    const int in_plan = fail_each_allocation(rig.context, HALOPS_OK, [&] {
      const Planned planned = rig.plan();
      return planned.status != HALOPS_OK ? planned.status : planned.run(&rig.context, rig.tensors);
    });
    EXPECT_GT(in_one_shot + in_plan, 0);
    EXPECT_EQ(rig.mismatch(), "");
  }
}

TEST(Allocation, EachCanFailWhileARefusalIsWorded) {
  for (const ShapeRefusal& refusal : shape_refusals()) {
    SCOPED_TRACE(refusal.operation);
    std::vector<Input> inputs;
    for (const Extents& shape : refusal.inputs) inputs.push_back({refusal.dtype, shape});
    Rig rig(refusal.operation, inputs, Extents{1});
    EXPECT_GT(fail_each_allocation(rig.context, HALOPS_INVALID_ARGUMENT, [&] { return rig.run(); }), 0);
  }
}

TEST(Allocation, APlanStillRunsAfterOneHasFailedInIt) {
  for (Rig& rig : varied_rigs(0)) {
    const Planned planned = rig.plan();
    for (int64_t nth = 0; nth < 12; ++nth) {
      failing_allocation = allocations + nth;
      const halops_status status = planned.run(&rig.context, rig.tensors);
      failing_allocation = kNever;
      EXPECT_TRUE(status == HALOPS_OK || status == HALOPS_OUT_OF_MEMORY) << rig.context.message;
    }
    ASSERT_EQ(planned.run(&rig.context, rig.tensors), HALOPS_OK);
    EXPECT_EQ(rig.mismatch(), "") << rig.call.operation.text();
  }
}

TEST(WarmPlan, AllocatesNothing) {
  for (Rig& rig : varied_rigs(40)) {
    const Planned planned = rig.plan();
    ASSERT_EQ(planned.run(&rig.context, rig.tensors), HALOPS_OK);
    const auto run_again = [&] {
      for (int run = 0; run < 5; ++run) planned.run(&rig.context, rig.tensors);
    };
    EXPECT_EQ(allocations_in(run_again), 0) << rig.call.operation.text();
  }
}

TEST(WarmPlan, AllocatesNothingFromCppOrForViewsThatInterleave) {
  std::vector<float> memory(2 * 40 * 50);
  View x(memory.data(), {40, 50});
  View y(memory.data() + 50, {40, 50});
  x.strides[0] = y.strides[0] = 100;
  const Operation pad = Operation::parse("pad pads=1,1,-1,-1");
  const Plan plan(Context(), halops_pad_plan, &x, nullptr, pad.get<halops_pad_options>(), &y);
  plan.run({x}, y);
  EXPECT_EQ(allocations_in([&] { plan.run({x}, y); }), 0);
}

TEST(WarmPlan, AllocatesNothingWhileManyThreadsRunIt) {
  constexpr int kCallers = 8;
  std::vector<Rig> rigs;
  rigs.reserve(kCallers);
  for (int seed = 0; seed < kCallers; ++seed)
    rigs.push_back({"resize sizes=200,300", {{HALOPS_UINT8, {1, 3, 90, 120}}}, static_cast<uint64_t>(seed)});
  const Planned planned = rigs.front().plan();

  // Their pool holds each caller inside its first run until all are, which is as warm as the plan can get.
  std::atomic<int> inside = 0;
  const halops_thread_pool gate = {
      [](void* user, void (*task)(void*, int32_t), void* closure, int32_t count) {
        auto& arrivals = *static_cast<std::atomic<int>*>(user);
        for (++arrivals; arrivals < kCallers;) std::this_thread::yield();
        for (int32_t i = 0; i < count; ++i) task(closure, i);
      },
      &inside};
  std::atomic<int> warm = 0;
  std::atomic<int> finished = 0;
  std::atomic<bool> may_go_on = false;
  std::vector<std::thread> callers;
  callers.reserve(kCallers);
  for (Rig& rig : rigs) {
    callers.emplace_back([&] {
      rig.context.threads = 2;
      rig.context.pool = gate;
      planned.run(&rig.context, rig.tensors);
      for (++warm; !may_go_on;) std::this_thread::yield();
      for (int run = 0; run < 200; ++run) planned.run(&rig.context, rig.tensors);
      ++finished;
    });
  }
  while (warm < kCallers) std::this_thread::yield();
  const int64_t count = allocations_in([&] {
    for (may_go_on = true; finished < kCallers;) std::this_thread::yield();
  });
  for (std::thread& caller : callers) caller.join();
  EXPECT_EQ(count, 0);
  for (const Rig& rig : rigs) EXPECT_EQ(rig.mismatch(), "");
}

}  // namespace
}  // namespace halops::test
