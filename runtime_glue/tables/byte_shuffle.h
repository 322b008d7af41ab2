// A table of columns, as shuffles of a few windows of the input row. Plain C++.
#ifndef HALOPS_TABLES_BYTE_SHUFFLE_H
#define HALOPS_TABLES_BYTE_SHUFFLE_H

#include <cstdint>
#include <optional>
#include <vector>

#include "tables/vector_groups.h"

namespace halops::tables {

// The output row is cut into vectors, the last of which ends with it. So does the last group of a row that is
// shorter than a vector. Each group takes its bytes from equally many windows.
struct ByteShuffle {
  int windows = 0;
  // For each vector and window in turn: where each group's starts in the input row, and a pick for each byte.
  std::vector<int32_t> starts;
  std::vector<uint8_t> picks;
};

// A source that stands for zero.
constexpr int32_t kNoSource = INT32_MAX;

// None if a row is shorter than a group, or if a group would need more than `most_windows`.
std::optional<ByteShuffle> as_byte_shuffle(const std::vector<int32_t>& sources, int64_t input_extent,
                                           int element_bytes, int vector_bytes, int most_windows);

}  // namespace halops::tables

#endif
