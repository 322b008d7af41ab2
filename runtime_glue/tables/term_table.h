// The taps along a flat row, regrouped so that a shuffle by table can fetch them. Plain C++.
#ifndef HALOPS_TABLES_TERM_TABLE_H
#define HALOPS_TABLES_TERM_TABLE_H

#include <cstdint>
#include <vector>

#include "tables/tap_table.h"
#include "tables/vector_groups.h"

namespace halops::tables {

// A row's outputs are made in steps of this many vectors of sums.
constexpr int kVectorsToStep = 2;

// The sums in 16 bytes are a group. A term has a window for each group of a step, and each of its shuffles
// gives every sum one tap from there, or two if they are integers.
struct TermShape {
  int vector_bytes;
  int element_bytes;  // Of the input.
  int pick_bytes;     // And of a weight.
  int shuffles = 1;

  constexpr int window_elements() const { return kWindowBytes / element_bytes; }
  constexpr int window_picks() const { return kWindowBytes / pick_bytes; }
  constexpr int taps_to_sum() const { return pick_bytes == 2 ? 2 : 1; }
  constexpr int group_sums() const { return window_picks() / taps_to_sum(); }

  // In a step, and for one shuffle.
  constexpr int groups() const { return kVectorsToStep * vector_bytes / kWindowBytes; }
  constexpr int picks() const { return groups() * window_picks(); }
  constexpr int sums() const { return groups() * group_sums(); }

  // Where in the vectors a group lies. Integers then need no sorting once they are narrowed.
  constexpr int place_of(int group) const { return taps_to_sum() == 1 ? group : in_turns(group, groups()); }
};

// A row of interleaved channels, which is at least a window long.
struct FlatRow {
  int64_t channels, elements;
};

// Every step has equally many terms, and the lists hold one term, or one of its shuffles, after another.
class TermTable {
 public:
  // The last step repeats its last output. With `shares_windows`, each odd group reads the window of the one
  // before it. A shape with two shuffles shares no window.
  TermTable(const TapTable& taps, FlatRow input, TermShape shape, bool shares_windows);

  int64_t terms() const { return terms_; }
  int64_t pick_count() const { return static_cast<int64_t>(entries_.size()); }

  // The first element of each group's window.
  const std::vector<int32_t>& starts() const { return starts_; }

  template <typename Word>
  void write_picks(Word* picks) const {
    constexpr Word kNothing = static_cast<Word>(~Word{0}) / 0xFF * kNoByte;
    Word first = kNothing;
    Word step = 0;
    for (int byte = 0; byte < shape_.element_bytes; ++byte) {
      first ^= static_cast<Word>(kNoByte ^ byte) << 8 * byte;
      step |= static_cast<Word>(shape_.element_bytes) << 8 * byte;
    }
    for (const uint8_t element : elements_) *picks++ = element == kNoByte ? kNothing : first + element * step;
  }

  // For each pick, its entry of the taps. One that picks nothing has the entry after their last.
  const std::vector<int32_t>& entries() const { return entries_; }

 private:
  template <int kSums, int kTapsToSum>
  void fill(const TapTable& taps, FlatRow input);

  TermShape shape_;
  int64_t terms_ = 0;
  std::vector<int32_t> starts_, entries_;
  std::vector<uint8_t> elements_;  // Of each pick's window, or kNoByte.
};

}  // namespace halops::tables

#endif
