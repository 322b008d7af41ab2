// Breaks a flat structuring element into a few maxima that many of its taps share. Plain C++.
#ifndef HALOPS_PLAN_MASK_CHAIN_H
#define HALOPS_PLAN_MASK_CHAIN_H

#include <cstdint>
#include <vector>

namespace halops::tables {

struct Mask {
  int32_t columns, rows;
  std::vector<uint8_t> is_set;  // Row by row.
};

// The maximum of `count` copies of the level before, the k-th shifted by k * step but no further than `last`.
struct MaskLink {
  int32_t count = 1;
  int32_t step_x = 0, step_y = 0;
  int32_t last_x = 0, last_y = 0;
};

struct MaskTap {
  int32_t x, y;
};

// Level 0 is the image, and each link makes the next level, which holds the maxima of a larger rectangle.
// The mask is the union of the taps: each places the rectangle of its level.
struct MaskChain {
  static constexpr int kMostLinks = 4;

  std::vector<MaskLink> links;
  std::vector<std::vector<MaskTap>> taps;  // For each level.

  // In vector loads and stores for each vector of output.
  int64_t cost() const;
};

MaskChain decompose(const Mask& mask);

}  // namespace halops::tables

#endif
