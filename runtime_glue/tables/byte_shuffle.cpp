#include "tables/byte_shuffle.h"

#include <algorithm>
#include <array>

namespace halops::tables {

std::optional<ByteShuffle> as_byte_shuffle(const std::vector<int32_t>& sources, int64_t input_extent,
                                           int element_bytes, int most_windows) {
  constexpr int kChunk = ByteShuffle::kChunkBytes;
  constexpr int32_t kTaken = INT32_MAX;
  const auto count = static_cast<int64_t>(sources.size());
  const int per_chunk = kChunk / element_bytes;
  if (std::min(count, input_extent) < per_chunk || input_extent * element_bytes >= kTaken - kChunk) return {};

  const auto last_offset = static_cast<int32_t>(input_extent * element_bytes - kChunk);
  std::vector<std::array<int32_t, kChunk>> chunks((count + per_chunk - 1) / per_chunk);
  int64_t first = 0;
  for (auto& chunk : chunks) {
    const int32_t* source = &sources[std::min(first, count - per_chunk)];
    for (int i = 0; i < per_chunk; ++i) {
      for (int byte = 0; byte < element_bytes; ++byte)
        chunk[i * element_bytes + byte] = source[i] * element_bytes + byte;
    }
    first += per_chunk;
  }

  // Each window starts at the lowest byte that its chunk still lacks.
  ByteShuffle shuffle{0, std::vector<int32_t>(chunks.size() * most_windows), {}};
  shuffle.masks.resize(shuffle.offsets.size() * kChunk, ByteShuffle::kNotHere);
  for (size_t i = 0; i < chunks.size(); ++i) {
    auto& wanted = chunks[i];
    for (int64_t window = 0;; ++window) {
      const int32_t lowest = *std::min_element(wanted.begin(), wanted.end());
      if (lowest == kTaken) break;
      if (window == most_windows) return {};
      shuffle.windows = std::max(shuffle.windows, window + 1);
      const int32_t offset = shuffle.offsets[i * most_windows + window] = std::min(lowest, last_offset);
      uint8_t* mask = &shuffle.masks[(i * most_windows + window) * kChunk];
      for (int byte = 0; byte < kChunk; ++byte) {
        const bool is_here = wanted[byte] - offset < kChunk;
        mask[byte] = is_here ? static_cast<uint8_t>(wanted[byte] - offset) : ByteShuffle::kNotHere;
        wanted[byte] = is_here ? kTaken : wanted[byte];
      }
    }
  }

  // Drops the room that no chunk needed.
  const size_t total = chunks.size() * shuffle.windows;
  for (size_t to = shuffle.windows; to < total && shuffle.windows < most_windows; ++to) {
    const size_t from = to / shuffle.windows * most_windows + to % shuffle.windows;
    shuffle.offsets[to] = shuffle.offsets[from];
    std::copy_n(&shuffle.masks[from * kChunk], kChunk, &shuffle.masks[to * kChunk]);
  }
  shuffle.offsets.resize(total);
  shuffle.masks.resize(total * kChunk);
  return shuffle;
}

}  // namespace halops::tables
