#include "tables/fixed_point.h"

#include <algorithm>
#include <cmath>

namespace halops::tables {
namespace {

// Rounding may add a unit to a weight.
constexpr double kLargestFirstWeight = 1 - 1.0 / (1 << (kFirstWeightBits - 1));

bool is_large(double weight) { return weight > kLargestFirstWeight; }

}  // namespace

void round_as_pillow(TapTable& table) {
  constexpr double kOne = 1 << kPillowFractionBits;
  for (double& weight : table.weights) {
    weight = static_cast<double>(static_cast<int64_t>(weight * kOne + (weight < 0 ? -0.5 : 0.5))) / kOne;
  }
}

std::vector<int32_t> pillow_weights(const TapTable& rounded) {
  std::vector<int32_t> fixed(rounded.weights.size());
  std::transform(rounded.weights.begin(), rounded.weights.end(), fixed.begin(),
                 [](double weight) { return static_cast<int32_t>(weight * (1 << kPillowFractionBits)); });
  return fixed;
}

bool fits_int16(const TapTable& first, const TapTable& second) {
  // Sums stray up to 128 times the gain from mid-gray. The first hold 256 and the second 384.
  const bool in_range = first.gain < 1.9 && second.gain < 1.9 && first.gain * second.gain < 2.98;
  // Each product is rounded by up to half a unit, and rounding the weights does at most as much harm again.
  const double rounding = static_cast<double>(first.taps + 1) * second.gain / (2 << kFirstSumBits) +
                          static_cast<double>(second.taps) * first.gain / (2 << kSecondSumBits);
  return in_range && rounding < 0.5;
}

// With a gain below 1.9, positive weights sum to less than 1.45, so an output has at most one large weight.
void split_large_weights(TapTable& table) {
  for (int64_t i = 0; i < table.outputs(); ++i) {
    double* weights = &table.weights[i * table.taps];
    const int64_t large = std::find_if(weights, weights + table.taps, is_large) - weights;
    if (large == table.taps) continue;
    if (weights[table.taps - 1] != 0) {
      table.add_spare_tap();
      weights = &table.weights[i * table.taps];
    }
    weights[table.taps - 1] = weights[large] /= 2;
    table.sources[(i + 1) * table.taps - 1] = table.sources[i * table.taps + large];
  }
}

// Rounds the running sums, so that errors cancel wherever neighbouring pixels are alike.
std::vector<int16_t> int16_weights(const TapTable& table, int fraction_bits) {
  const double one = 1 << fraction_bits;
  constexpr double kAboveZero = 1 << 20;  // So that the cast rounds down.
  std::vector<int16_t> fixed(table.weights.size());
  for (size_t first = 0; first < fixed.size(); first += table.taps) {
    double sum = kAboveZero + 0.5;
    for (size_t k = first; k < first + table.taps; ++k) {
      const auto before = static_cast<int32_t>(sum);
      sum += table.weights[k] * one;
      fixed[k] = static_cast<int16_t>(static_cast<int32_t>(sum) - before);
    }
  }
  return fixed;
}

}  // namespace halops::tables
