// The latest plans of one-shot calls on a device, so that a call that repeats builds and uploads no table.
#ifndef HALOPS_API_PLAN_CACHE_H
#define HALOPS_API_PLAN_CACHE_H

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "halops/halops.h"

namespace halops::glue {

class PlanCache {
 public:
  using Plan = std::shared_ptr<const halops_plan>;

  static constexpr size_t kMostPlans = 1024;
  static constexpr size_t kMostBytes = 64 << 20;

  // Null if there is none.
  Plan find(const std::string& key);
  void add(std::string key, Plan plan);
  // Drops the least recently used, down to the limits. That waits for the device.
  void trim();

  // Keeps a plan until clear(), whatever the limits.
  void pin(const Plan& plan);
  void clear();

 private:
  struct Entry {
    std::string key;
    Plan plan;

    size_t bytes() const;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  // The last used is first.
  std::unordered_map<std::string_view, std::list<Entry>::iterator> index_;
  std::unordered_set<Plan> pinned_;
  size_t bytes_ = 0;
};

class Device;

PlanCache& plans_on(const Device& device);

}  // namespace halops::glue

#endif
