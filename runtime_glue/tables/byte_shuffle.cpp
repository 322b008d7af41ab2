#include "tables/byte_shuffle.h"

#include <algorithm>
#include <array>
#include <utility>

namespace halops::tables {
namespace {

// Calls window(nth, start) and then pick(output, element), and returns the number of windows. Each starts at
// the lowest input that is still wanted.
template <typename Window, typename Pick>
int deal(const int32_t* sources, int count, int32_t last_start, Window window, Pick pick) {
  std::array<int32_t, kGroupBytes> wanted{};
  std::copy_n(sources, count, wanted.begin());
  int32_t lowest = *std::min_element(sources, sources + count);
  int windows = 0;
  for (; lowest != kNoSource; ++windows) {
    const int32_t start = std::min(std::exchange(lowest, kNoSource), last_start);
    window(windows, start);
    for (int i = 0; i < count; ++i) {
      if (wanted[i] - start < count) pick(i, std::exchange(wanted[i], kNoSource) - start);
      lowest = std::min(lowest, wanted[i]);
    }
  }
  return windows;
}

}  // namespace

std::optional<ByteShuffle> as_byte_shuffle(const std::vector<int32_t>& sources, int64_t input_extent,
                                           int element_bytes, int vector_bytes, int most_windows) {
  const auto outputs = static_cast<int64_t>(sources.size());
  const int count = kGroupBytes / element_bytes;
  const int groups = vector_bytes / kGroupBytes;
  if (std::min(outputs, input_extent) < count ||
      std::max(outputs, input_extent) * element_bytes >= kNoSource - vector_bytes)
    return {};
  const int64_t lanes = vector_bytes / element_bytes;
  const int64_t vectors = (outputs - 1) / lanes + 1;
  const auto deal_group = [&](int64_t vector, int group, auto window, auto pick) {
    const int64_t first =
        std::max<int64_t>(std::min(vector * lanes, outputs - lanes), 0) + int64_t{group} * count;
    return deal(&sources[std::min(first, outputs - count)], count, static_cast<int32_t>(input_extent - count),
                window, pick);
  };

  ByteShuffle shuffle;
  const auto ignore = [](auto... /*arguments*/) {};
  int needed = std::max(deal_group(vectors / 2, 0, ignore, ignore), 1);
  // Runs again if some group needs more windows than that one.
  while (needed > shuffle.windows) {
    if (needed > most_windows) return {};
    shuffle.windows = needed;
    shuffle.starts.assign(vectors * needed * groups, 0);
    shuffle.picks.assign(shuffle.starts.size() * kGroupBytes, kNoByte);
    for (int64_t vector = 0; vector < vectors && needed == shuffle.windows; ++vector) {
      for (int group = 0; group < groups; ++group) {
        uint8_t* picks = nullptr;
        const auto set_window = [&](int nth, int32_t start) {
          const int64_t index =
              (vector * shuffle.windows + std::min(nth, shuffle.windows - 1)) * groups + group;
          shuffle.starts[index] = start * element_bytes;
          picks = &shuffle.picks[index * kGroupBytes];
        };
        const auto set_pick = [&](int output, int32_t element) {
          for (int byte = 0; byte < element_bytes; ++byte)
            picks[output * element_bytes + byte] = static_cast<uint8_t>(element * element_bytes + byte);
        };
        needed = std::max(needed, deal_group(vector, group, set_window, set_pick));
      }
    }
  }
  return shuffle;
}

}  // namespace halops::tables
