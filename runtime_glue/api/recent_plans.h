// Each thread's last few plans of one-shot calls on the CPU, so that a call that repeats builds no table.
#ifndef HALOPS_API_RECENT_PLANS_H
#define HALOPS_API_RECENT_PLANS_H

#include <memory>
#include <string>

#include "halops/halops.h"

namespace halops::glue {

constexpr size_t kMostRecentPlans = 8;
constexpr size_t kMostRecentBytes = 4 << 20;

// Null if there is none. Plans are shared, since a host's pool may make other calls on a thread that waits in
// one.
std::shared_ptr<const halops_plan> recent_plan(const std::string& key, halops_target target);

// Drops the least recently used, down to the limits.
void keep_recent_plan(std::string key, halops_target target, std::shared_ptr<const halops_plan> plan);

}  // namespace halops::glue

#endif
