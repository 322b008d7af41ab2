// A planner lists its candidates. Each says whether it accepts the call and what it would cost, and can then
// bind its kernels' arguments.
#ifndef HALOPS_OPERATORS_COMMON_CANDIDATES_H
#define HALOPS_OPERATORS_COMMON_CANDIDATES_H

#include <algorithm>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

namespace halops::glue {

// A candidate that declines offers nothing.
template <typename Result>
struct Offer {
  const char* name = nullptr;
  // Gives nothing where a kernel's indices would not reach every element.
  std::function<std::optional<Result>()> bind = {};
  double cost = 0;  // Roughly, in cycles. Left out where no planner compares it.

  explicit operator bool() const { return name != nullptr; }
};

// For tests: on this thread, the candidate of this name wins wherever it accepts the call.
inline thread_local const char* forced_candidate = nullptr;

template <typename Result>
bool is_forced(const Offer<Result>& offer) {
  return forced_candidate != nullptr && offer && std::strcmp(offer.name, forced_candidate) == 0;
}

template <typename Planner, typename Result>
using Candidates = std::initializer_list<Offer<Result> (Planner::*)() const>;

// For candidates that are listed fastest first, and that each decline the calls which suit a later one
// better. Small calls gain from not asking the rest.
template <typename Result, typename Planner>
std::optional<Result> first_of(const Planner& planner, Candidates<Planner, Result> candidates) {
  for (const bool wants_forced : {true, false}) {
    if (wants_forced && forced_candidate == nullptr) continue;
    for (const auto candidate : candidates) {
      const Offer<Result> offer = (planner.*candidate)();
      if (!offer || is_forced(offer) != wants_forced) continue;
      if (std::optional<Result> result = offer.bind()) return result;
    }
  }
  return {};
}

// The same choice, for a caller that weighs it against others before it is bound.
template <typename Result, typename Planner>
Offer<Result> first_offer(const Planner& planner, Candidates<Planner, Result> candidates) {
  Offer<Result> first;
  for (const auto candidate : candidates) {
    Offer<Result> offer = (planner.*candidate)();
    if (offer && (forced_candidate == nullptr || is_forced(offer))) return offer;
    if (!first) first = std::move(offer);
  }
  return first;
}

// Of equal costs, the earlier wins.
template <typename Result>
std::optional<Result> cheapest_of(std::vector<Offer<Result>> offers) {
  const auto is_better = [](const Offer<Result>& a, const Offer<Result>& b) {
    return a && (!b || (is_forced(a) != is_forced(b) ? is_forced(a) : a.cost < b.cost));
  };
  for (;;) {
    const auto best = std::min_element(offers.begin(), offers.end(), is_better);
    if (best == offers.end() || !*best) return {};
    if (std::optional<Result> result = best->bind()) return result;
    best->name = nullptr;
  }
}

}  // namespace halops::glue

#endif
