#include "commands/race.h"

#include <malloc.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

namespace halops::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kRounds = 9;
constexpr size_t kRoundsOfSlowCall = 3;

// Otherwise every output is fresh from the kernel, and its page faults swamp a short call.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

Seconds best_time(const std::function<void()>& action, Seconds duration) {
  const auto begin = Clock::now();
  Seconds best = Seconds::max();
  auto start = begin;
  do {
    action();
    const auto stop = Clock::now();
    best = std::min<Seconds>(best, stop - start);
    start = stop;
  } while (start - begin < duration);
  return best;
}

Seconds median(std::vector<Seconds> times) {
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

RaceResult race(const std::function<void()>& call, const std::function<void()>& rival, Seconds duration) {
  keep_freed_memory();
  call();  // Starts the threads and grows the heap.
  const Seconds turn = duration / (2 * kRounds);
  const auto begin = Clock::now();
  std::vector<Seconds> calls;
  std::vector<Seconds> rivals;
  while (calls.size() < kRoundsOfSlowCall || Clock::now() - begin < duration) {
    calls.push_back(best_time(call, turn));
    rivals.push_back(best_time(rival, turn));
  }
  return {median(calls), median(rivals)};
}

RaceResult race_against_copy(const std::function<void()>& call, size_t copy_bytes, Seconds duration) {
  const std::vector<char> source(std::max<size_t>(copy_bytes, 1), 1);
  std::vector<char> destination(source.size());
  char* volatile escaped = destination.data();  // Keeps the compiler from dropping a copy that nobody reads.
  const auto copy = [&] { std::memcpy(escaped, source.data(), source.size()); };
  return race(call, copy, duration);
}

}  // namespace halops::cli
