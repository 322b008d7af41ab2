#include "api/recent_plans.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/plan.h"
#include "execution/cpu_features.h"

namespace halops::glue {
namespace {

struct Entry {
  std::string key;
  halops_target target = HALOPS_TARGET_AUTO;
  uint64_t mode = 0;  // Tables are rounded by it.
  std::shared_ptr<const halops_plan> plan;
  size_t bytes = 0;
};

// A destructor that runs later, as the thread ends, may still make calls.
thread_local bool has_ended = false;

// Being a thread's own, they need no lock that fork() could leave held.
struct Entries {
  ~Entries() { has_ended = true; }

  std::array<Entry, kMostRecentPlans> latest_first;
};

thread_local Entries entries;

size_t bytes_of(const halops_plan& plan) {
  size_t bytes = plan.parts.size() * sizeof(Part);
  for (const Part& part : plan.parts)
    for_each_step(part.work, [&](const Step& step) { bytes += step.host_bytes(); });
  return bytes;
}

}  // namespace

std::shared_ptr<const halops_plan> recent_plan(const std::string& key, halops_target target) {
  if (has_ended) return nullptr;
  auto& all = entries.latest_first;
  const uint64_t mode = floating_point_mode();
  auto* const found = std::find_if(all.begin(), all.end(), [&](const Entry& entry) {
    return entry.target == target && entry.mode == mode && entry.key == key;
  });
  if (found == all.end()) return nullptr;
  std::rotate(all.begin(), found, found + 1);
  return all.front().plan;
}

void keep_recent_plan(std::string key, halops_target target, std::shared_ptr<const halops_plan> plan) {
  const size_t bytes = key.size() + bytes_of(*plan);
  if (has_ended || bytes > kMostRecentBytes) return;
  auto& all = entries.latest_first;
  all.back() = {std::move(key), target, floating_point_mode(), std::move(plan), bytes};
  std::rotate(all.begin(), all.end() - 1, all.end());
  size_t total = 0;
  for (Entry& entry : all) {
    total += entry.bytes;
    if (total > kMostRecentBytes) entry = {};
  }
}

}  // namespace halops::glue
