// Times a call against another, in a way that a busy machine disturbs equally for both.
#ifndef HALOPS_CLI_COMMANDS_RACE_H
#define HALOPS_CLI_COMMANDS_RACE_H

#include <chrono>
#include <cstddef>
#include <functional>

namespace halops::cli {

using Seconds = std::chrono::duration<double>;

struct RaceResult {
  Seconds call;
  Seconds rival;
};

// Runs the two in alternating rounds for about `duration`, and gives the median of each round's best time.
RaceResult race(const std::function<void()>& call, const std::function<void()>& rival, Seconds duration);

RaceResult race_against_copy(const std::function<void()>& call, size_t copy_bytes, Seconds duration);

}  // namespace halops::cli

#endif
