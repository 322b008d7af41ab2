#include "tables/tap_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace halops::tables {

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

bool TapTable::is_range() const {
  const auto skips = [](int32_t source, int32_t next) { return next != source + 1; };
  return taps == 1 && std::adjacent_find(sources.begin(), sources.end(), skips) == sources.end();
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
    int64_t first = sources[i * taps];
    int64_t last = first;
    for (int64_t k = i * taps + 1; k < (i + 1) * taps; ++k) {
      first = std::min<int64_t>(first, sources[k]);
      last = std::max<int64_t>(last, sources[k]);
    }
    lines.low = std::min(lines.low, first * kOne + kOne - 1 - i * slope);
    lines.high = std::max(lines.high, last * kOne - i * slope);
  }
  return lines;
}

TapTable TapTable::slice(int64_t first, int64_t count, int32_t shift) const {
  const int64_t begin = first * taps;
  const int64_t end = begin + count * taps;
  TapTable part{taps,
                {sources.begin() + begin, sources.begin() + end},
                {weights.begin() + begin, weights.begin() + end},
                gain};
  for (int32_t& source : part.sources) source += shift;
  return part;
}

std::vector<int32_t> TapTable::drop_unread_inputs() {
  std::vector<int32_t> read = sources;
  if (!std::is_sorted(read.begin(), read.end())) std::sort(read.begin(), read.end());
  read.erase(std::unique(read.begin(), read.end()), read.end());
  auto found = read.begin();
  for (int32_t& source : sources) {
    // Mostly it is the same input or the next.
    if (*found < source) ++found;
    if (*found != source) found = std::lower_bound(read.begin(), read.end(), source);
    source = static_cast<int32_t>(found - read.begin());
  }
  return read;
}

void TapTable::add_spare_tap() {
  const int64_t count = outputs();
  sources.resize(count * (taps + 1));
  weights.resize(count * (taps + 1));
  // In place, and so last first.
  for (int64_t i = count - 1; i >= 0; --i) {
    for (int64_t k = taps; k >= 0; --k) {
      const int64_t from = i * taps + std::min(k, taps - 1);
      sources[i * (taps + 1) + k] = sources[from];
      weights[i * (taps + 1) + k] = k < taps ? weights[from] : 0;
    }
  }
  ++taps;
}

void TapTable::share_with_spare_taps() {
  for (auto end = static_cast<int64_t>(weights.size()); end > 0; end -= taps) {
    int64_t last = end - 1;
    while (last > end - taps && sources[last - 1] == sources[last] && weights[last] == 0) --last;
    if (last < end - 1)
      std::fill(&weights[last], weights.data() + end, weights[last] / static_cast<double>(end - last));
  }
}

TapTableBuilder::TapTableBuilder(int64_t outputs, int64_t most_taps)
    : table_{most_taps, std::vector<int32_t>(outputs * most_taps), std::vector<double>(outputs * most_taps)} {
}

void TapTableBuilder::finish_output(int64_t fallback) {
  double* const weights = table_.weights.data();
  const double total = std::accumulate(weights + start_, weights + end_, 0.0);
  if (total == 0) {
    std::fill(weights + start_, weights + std::exchange(end_, start_), 0);
    add(fallback, 1);
  } else if (total != 1) {
    for (int64_t k = start_; k < end_; ++k) weights[k] /= total;
  }
  double gain = 0;
  for (int64_t k = start_; k < end_; ++k) gain += std::fabs(weights[k]);
  table_.gain = std::max(table_.gain, gain);
  taps_ = std::max(taps_, end_ - start_);
  start_ += table_.taps;
  for (; end_ < start_; ++end_) table_.sources[end_] = table_.sources[end_ - 1];
}

TapTable TapTableBuilder::build() && {
  const int64_t count = table_.outputs();
  const int64_t room = std::exchange(table_.taps, taps_);
  for (int64_t i = 1; i < count && taps_ < room; ++i) {
    for (int64_t k = 0; k < taps_; ++k) {
      table_.sources[i * taps_ + k] = table_.sources[i * room + k];
      table_.weights[i * taps_ + k] = table_.weights[i * room + k];
    }
  }
  table_.sources.resize(count * taps_);
  table_.weights.resize(count * taps_);
  return std::move(table_);
}

}  // namespace halops::tables
