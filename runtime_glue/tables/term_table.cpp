#include "tables/term_table.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace halops::tables {
namespace {

constexpr int32_t kDone = std::numeric_limits<int32_t>::max();

// Deals out the taps of the few sums that read the same windows, and then those of the next few.
template <int kSums, int kTapsToSum>
class Dealer {
 public:
  Dealer(const TapTable& taps, FlatRow input, int window, int64_t first_pixel)
      : taps_(taps),
        channels_(static_cast<int32_t>(input.channels)),
        window_(window),
        last_start_(static_cast<int32_t>(input.elements - window)) {
    enter_pixel(static_cast<int32_t>(first_pixel * taps.taps));
  }

  // Calls window(term, start) and then pick(sum, tap, element, entry), and returns the number of terms. Each
  // window starts at the lowest input that is still wanted.
  template <typename Window, typename Pick>
  int64_t deal(Window window, Pick pick) {
    std::array<Sum, kSums> sums;
    int32_t lowest = kDone;
    for (Sum& sum : sums) lowest = std::min(lowest, (sum = next_sum()).wanted);
    int64_t terms = 0;
    for (; lowest != kDone; ++terms) {
      const int32_t start = std::min(std::exchange(lowest, kDone), last_start_);
      window(terms, start);
      for (int i = 0; i < kSums; ++i) {
        Sum& sum = sums[i];
        for (int tap = 0; tap < kTapsToSum && static_cast<uint32_t>(sum.wanted - start) < window_; ++tap) {
          pick(i, tap, sum.wanted - start, sum.entry);
          sum.wanted = ++sum.entry == sum.end ? kDone : input_of(sum.entry, sum.channel);
        }
        lowest = std::min(lowest, sum.wanted);
      }
    }
    return terms;
  }

 private:
  struct Sum {
    int32_t wanted;  // The input of its next tap.
    int32_t entry, end, channel;
  };

  int32_t input_of(int32_t entry, int32_t channel) const {
    return taps_.sources[entry] * channels_ + channel;
  }

  // Spare taps are left out.
  void enter_pixel(int32_t entry) {
    first_ = entry;
    end_ = static_cast<int32_t>(entry + taps_.taps);
    while (end_ > first_ + 1 && taps_.weights[end_ - 1] == 0) --end_;
    channel_ = 0;
  }

  Sum next_sum() {
    const Sum sum{input_of(first_, channel_), first_, end_, channel_};
    if (channel_ + 1 < channels_) {
      ++channel_;
    } else if (static_cast<size_t>(first_ + taps_.taps) < taps_.sources.size()) {
      enter_pixel(static_cast<int32_t>(first_ + taps_.taps));
    }
    return sum;
  }

  const TapTable& taps_;
  int32_t channels_;
  uint32_t window_;
  int32_t last_start_;
  int32_t first_ = 0, end_ = 0, channel_ = 0;  // Of the next sum.
};

}  // namespace

template <int kSums, int kTapsToSum>
void TermTable::fill(const TapTable& taps, FlatRow input) {
  const int64_t steps = (taps.outputs() * input.channels - 1) / shape_.sums() + 1;
  const int groups = shape_.groups();
  const int window_picks = shape_.window_picks();
  const int groups_to_window = kSums / shape_.group_sums();

  // Of each tap's pick, from the first of its term and group.
  std::array<std::array<int, kTapsToSum>, kSums> places{};
  for (int sum = 0; sum < kSums; ++sum) {
    const int first = shape_.place_of(sum / shape_.group_sums()) * window_picks +
                      sum % shape_.group_sums() * shape_.taps_to_sum();
    for (int tap = 0; tap < kTapsToSum; ++tap)
      places[sum][tap] = first + tap / shape_.taps_to_sum() * shape_.picks() + tap % shape_.taps_to_sum();
  }

  constexpr int kSamples = 6;
  Dealer<kSums, kTapsToSum> middle(taps, input, shape_.window_elements(), taps.outputs() / 2);
  const auto ignore = [](auto... /*arguments*/) {};
  int64_t needed = 0;
  for (int i = 0; i < kSamples; ++i) needed = std::max(needed, middle.deal(ignore, ignore));

  // Runs a second time if some group needs more terms than those in the middle.
  while (needed > terms_) {
    terms_ = needed;
    starts_.assign(steps * terms_ * groups, 0);
    elements_.assign(starts_.size() * window_picks * shape_.shuffles, kNoByte);
    entries_.assign(elements_.size(), static_cast<int32_t>(taps.sources.size()));
    Dealer<kSums, kTapsToSum> dealer(taps, input, shape_.window_elements(), 0);
    for (int64_t step = 0; step < steps; ++step) {
      for (int group = 0; group < groups; group += groups_to_window) {
        uint8_t* elements = nullptr;
        int32_t* entries = nullptr;
        const auto set_window = [&](int64_t term, int32_t start) {
          const int64_t first = (step * terms_ + std::min(term, terms_ - 1)) * groups;
          starts_[first + group] = start;
          const int64_t first_pick = (first * shape_.shuffles + shape_.place_of(group)) * window_picks;
          elements = &elements_[first_pick];
          entries = &entries_[first_pick];
        };
        const auto set_pick = [&](int sum, int tap, int32_t element, int32_t entry) {
          elements[places[sum][tap]] = static_cast<uint8_t>(element);
          entries[places[sum][tap]] = entry;
        };
        needed = std::max(needed, dealer.deal(set_window, set_pick));
      }
    }
  }
}

TermTable::TermTable(const TapTable& taps, FlatRow input, TermShape shape, bool shares_windows)
    : shape_(shape) {
  // By the sums that read one window, and the taps that each takes from it.
  const int sums = shape.group_sums() * (shares_windows ? 2 : 1);
  switch (shape.shuffles * shape.taps_to_sum()) {
    case 1:
      sums == 2 ? fill<2, 1>(taps, input) : sums == 4 ? fill<4, 1>(taps, input) : fill<8, 1>(taps, input);
      break;
    case 2: sums == 4 ? fill<4, 2>(taps, input) : fill<8, 2>(taps, input); break;
    default: fill<4, 4>(taps, input);
  }
}

}  // namespace halops::tables
