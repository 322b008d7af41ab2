#include "plan/tap_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace halops::tables {
namespace {

// Gives each output `taps` entries, in place and so last first. Those of output i begin at start_of(i).
template <typename Start>
void spread(TapTable& table, int64_t outputs, int64_t taps, Start start_of) {
  table.taps = taps;
  table.sources.resize(outputs * taps);
  table.weights.resize(outputs * taps);
  for (int64_t i = outputs - 1; i >= 0; --i) {
    const int64_t start = start_of(i);
    const int64_t count = start_of(i + 1) - start;
    for (int64_t k = taps - 1; k >= 0; --k) {
      const int64_t from = start + std::min(k, count - 1);
      table.sources[i * taps + k] = table.sources[from];
      table.weights[i * taps + k] = k < count ? table.weights[from] : 0;
    }
  }
}

}  // namespace

TapTable TapTable::identity(int64_t extent) {
  TapTable table{1, std::vector<int32_t>(extent), std::vector<double>(extent, 1.0)};
  std::iota(table.sources.begin(), table.sources.end(), 0);
  return table;
}

TapTable TapTable::product(const TapTable& outer, const TapTable& inner, int64_t inner_extent) {
  TapTableBuilder builder(outer.outputs() * inner.outputs(), outer.taps * inner.taps);
  for (int64_t i = 0; i < outer.outputs(); ++i) {
    for (int64_t j = 0; j < inner.outputs(); ++j) {
      for (int64_t a = i * outer.taps; a < (i + 1) * outer.taps; ++a) {
        for (int64_t b = j * inner.taps; b < (j + 1) * inner.taps; ++b) {
          builder.add(outer.sources[a] * inner_extent + inner.sources[b],
                      outer.weights[a] * inner.weights[b]);
        }
      }
      builder.finish_output(0);
    }
  }
  return std::move(builder).build();
}

Envelope TapTable::envelope() const {
  constexpr int64_t kOne = int64_t{1} << Envelope::kFractionBits;
  const int64_t count = outputs();
  // From the middle half, where no window is cut short by an edge.
  const int64_t from = count / 4;
  const int64_t to = count - 1 - from;
  const int64_t slope =
      from == to ? 0 : (int64_t{sources[to * taps]} - sources[from * taps]) * kOne / (to - from);
  Envelope lines{slope, std::numeric_limits<int64_t>::max(), std::numeric_limits<int64_t>::min()};
  for (int64_t i = 0; i < count; ++i) {
    const auto [first, last] = std::minmax_element(&sources[i * taps], &sources[i * taps] + taps);
    lines.low = std::min(lines.low, *first * kOne + kOne - 1 - i * slope);
    lines.high = std::max(lines.high, *last * kOne - i * slope);
  }
  return lines;
}

void TapTable::add_spare_tap() {
  const int64_t count = outputs();
  spread(*this, count, taps + 1, [step = taps](int64_t i) { return i * step; });
}

void TapTable::share_with_spare_taps() {
  for (auto end = static_cast<int64_t>(weights.size()); end > 0; end -= taps) {
    int64_t last = end - 1;
    while (last > end - taps && sources[last - 1] == sources[last] && weights[last] == 0) --last;
    if (last < end - 1)
      std::fill(&weights[last], weights.data() + end, weights[last] / static_cast<double>(end - last));
  }
}

TapTableBuilder::TapTableBuilder(int64_t outputs, int64_t expected_taps) {
  packed_.sources.reserve(outputs * expected_taps);
  packed_.weights.reserve(outputs * expected_taps);
  starts_.reserve(outputs + 1);
  starts_.push_back(0);
}

void TapTableBuilder::add(int64_t source, double weight) {
  if (weight == 0) return;
  if (static_cast<int64_t>(packed_.sources.size()) > starts_.back() && packed_.sources.back() == source) {
    packed_.weights.back() += weight;
  } else {
    packed_.sources.push_back(static_cast<int32_t>(source));
    packed_.weights.push_back(weight);
  }
}

void TapTableBuilder::finish_output(int64_t fallback) {
  std::vector<double>& weights = packed_.weights;
  const int64_t start = starts_.back();
  const double total = std::accumulate(weights.begin() + start, weights.end(), 0.0);
  if (total == 0) {
    packed_.sources.resize(start);
    weights.resize(start);
    add(fallback, 1);
  } else if (total != 1) {
    std::for_each(weights.begin() + start, weights.end(), [&](double& weight) { weight /= total; });
  }
  const auto add_magnitude = [](double sum, double weight) { return sum + std::fabs(weight); };
  packed_.gain =
      std::max(packed_.gain, std::accumulate(weights.begin() + start, weights.end(), 0.0, add_magnitude));
  starts_.push_back(static_cast<int64_t>(weights.size()));
  packed_.taps = std::max(packed_.taps, starts_.back() - start);
}

TapTable TapTableBuilder::build() && {
  spread(packed_, static_cast<int64_t>(starts_.size()) - 1, packed_.taps,
         [this](int64_t i) { return starts_[i]; });
  return std::move(packed_);
}

}  // namespace halops::tables
