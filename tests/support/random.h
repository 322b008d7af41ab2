// Random numbers that are the same on every platform, which those of <random>'s distributions are not.
#ifndef HALOPS_TESTS_SUPPORT_RANDOM_H
#define HALOPS_TESTS_SUPPORT_RANDOM_H

#include <cmath>
#include <cstdint>
#include <initializer_list>

namespace halops::test {

// SplitMix64.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    state_ += 0x9E3779B97F4A7C15;
    uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  // Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(bits() % static_cast<uint64_t>(high - low + 1));
  }
  int32_t enumerator(int32_t first, int32_t last) { return static_cast<int32_t>(between(first, last)); }

  double real(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }
  double ratio(double low, double high) { return std::exp(real(std::log(low), std::log(high))); }
  bool chance(double probability) { return real(0, 1) < probability; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  uint64_t state_;
};

}  // namespace halops::test

#endif
