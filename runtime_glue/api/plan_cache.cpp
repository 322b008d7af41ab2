#include "api/plan_cache.h"

#include <map>

#include "api/plan.h"

namespace halops::glue {

size_t PlanCache::Entry::bytes() const {
  size_t total = key.size();
  for (const Part& part : plan->parts)
    for_each_step(part.work, [&](const Step& step) { total += step.device_bytes(); });
  return total;
}

PlanCache::Plan PlanCache::find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = index_.find(key);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entries_.front().plan;
}

void PlanCache::add(std::string key, Plan plan) {
  std::list<Entry> added = {{std::move(key), std::move(plan)}};
  const std::lock_guard lock(mutex_);
  if (!index_.emplace(added.front().key, added.begin()).second) return;
  entries_.splice(entries_.begin(), added);
  bytes_ += entries_.front().bytes();
}

void PlanCache::trim() {
  std::list<Entry> dropped;  // Freed after the lock.
  const std::lock_guard lock(mutex_);
  while (entries_.size() > kMostPlans || (bytes_ > kMostBytes && entries_.size() > 1)) {
    bytes_ -= entries_.back().bytes();
    index_.erase(entries_.back().key);
    dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
  }
}

void PlanCache::pin(const Plan& plan) {
  const std::lock_guard lock(mutex_);
  pinned_.insert(plan);
}

void PlanCache::clear() {
  const std::lock_guard lock(mutex_);
  index_.clear();
  entries_.clear();
  pinned_.clear();
  bytes_ = 0;
}

PlanCache& plans_on(const Device& device) {
  static std::mutex mutex;
  // Never destroyed, like the devices: at exit, the driver may be gone already.
  static auto* const caches = new std::map<const Device*, PlanCache>;
  const std::lock_guard lock(mutex);
  return (*caches)[&device];
}

}  // namespace halops::glue
