// Tables of taps for one axis, in the form that the resize pipelines take. Plain C++.
#ifndef HALOPS_TABLES_TAP_TABLE_H
#define HALOPS_TABLES_TAP_TABLE_H

#include <cstdint>
#include <vector>

namespace halops::tables {

// Two parallel lines: every source of output i lies between (i * slope + low) >> kFractionBits and
// (i * slope + high) >> kFractionBits.
struct Envelope {
  static constexpr int kFractionBits = 24;
  int64_t slope, low, high;

  // The most inputs from the first to the last that this many neighbouring outputs read.
  int64_t span(int64_t outputs) const {
    return (((outputs - 1) * (slope < 0 ? -slope : slope) + high - low) >> kFractionBits) + 2;
  }
};

// Each output has `taps` entries. One that needs fewer has spare entries, which weigh zero, after its own.
struct TapTable {
  static TapTable identity(int64_t extent);

  // Filters two axes as one, where the inner axis has this many inputs.
  static TapTable product(const TapTable& outer, const TapTable& inner, int64_t inner_extent);

  int64_t outputs() const { return static_cast<int64_t>(sources.size()) / taps; }
  // Whether the outputs are neighbouring inputs, in order.
  bool is_range() const;
  Envelope envelope() const;

  // These outputs, with their sources moved by `shift`. The gain stays that of the whole.
  TapTable slice(int64_t first, int64_t count, int32_t shift) const;

  // Numbers the inputs that some tap names from 0, and returns what they were.
  std::vector<int32_t> drop_unread_inputs();

  void add_spare_tap();

  // For an image that may hold an infinity, which times zero would be NaN: gives spare entries a share of the
  // weight of the tap that they repeat.
  void share_with_spare_taps();

  int64_t taps = 1;
  std::vector<int32_t> sources;
  std::vector<double> weights;
  double gain = 1;  // The largest sum of magnitudes of one output's weights: above 1 if it can overshoot.
};

// Builds a table from one output after another.
class TapTableBuilder {
 public:
  // No output may have more than `most_taps`.
  TapTableBuilder(int64_t outputs, int64_t most_taps);

  // Skips a weight of zero, and adds to the previous tap if that has the same source.
  void add(int64_t source, double weight) {
    if (weight == 0) return;
    if (end_ == start_ || table_.sources[end_ - 1] != source)
      table_.sources[end_++] = static_cast<int32_t>(source);
    table_.weights[end_ - 1] += weight;
  }

  // Scales the output's weights to sum to 1. With no tap, or weights that cancel, it reads `fallback`.
  void finish_output(int64_t fallback);

  // In place of both: the taps of the output that is `back` before this one, with their sources moved.
  void repeat_output(int64_t back, int32_t shift) {
    const int64_t distance = back * table_.taps;
    for (start_ += table_.taps; end_ < start_; ++end_) {
      table_.sources[end_] = table_.sources[end_ - distance] + shift;
      table_.weights[end_] = table_.weights[end_ - distance];
    }
  }

  TapTable build() &&;

 private:
  TapTable table_;               // With room for the most taps.
  int64_t start_ = 0, end_ = 0;  // Of this output's entries.
  int64_t taps_ = 1;
};

}  // namespace halops::tables

#endif
