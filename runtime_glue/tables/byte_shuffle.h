// A table of columns, as shuffles of a few windows of the input row. Plain C++.
#ifndef HALOPS_TABLES_BYTE_SHUFFLE_H
#define HALOPS_TABLES_BYTE_SHUFFLE_H

#include <cstdint>
#include <optional>
#include <vector>

namespace halops::tables {

// The output row is cut into chunks, the last of which ends with it. Each takes its bytes from as many
// windows.
struct ByteShuffle {
  static constexpr int kChunkBytes = 16;  // And a window's.
  static constexpr uint8_t kNotHere = 0x80;

  int64_t windows = 0;
  std::vector<int32_t> offsets;  // Of each window, within the input row.
  std::vector<uint8_t> masks;    // For each window, where each byte of the chunk is in it.
};

// None if a row is shorter than a chunk, or if a chunk would need more than `most_windows`.
std::optional<ByteShuffle> as_byte_shuffle(const std::vector<int32_t>& sources, int64_t input_extent,
                                           int element_bytes, int most_windows);

}  // namespace halops::tables

#endif
