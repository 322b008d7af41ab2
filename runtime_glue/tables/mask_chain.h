// Breaks a flat structuring element into a few maxima that many of its taps share. Plain C++.
#ifndef HALOPS_TABLES_MASK_CHAIN_H
#define HALOPS_TABLES_MASK_CHAIN_H

#include <cstdint>
#include <vector>

namespace halops::tables {

struct Mask {
  int32_t columns, rows;
  std::vector<uint8_t> is_set;  // Row by row.
};

struct MaskTap {
  int32_t x, y;
};
using MaskTaps = std::vector<MaskTap>;

// Each level holds the maxima of a rectangle. That of level 0 is one pixel wide, and a link makes the next
// level from shifted copies of one. The mask is the union of the taps: each places the rectangle of its
// level.
struct MaskChain {
  static constexpr int kMostLinks = 4;

  int32_t first_rows = 1;
  bool scans = false;           // Level 0 comes from scans, at a cost that does not grow with its height.
  std::vector<MaskTaps> links;  // The shifts besides none, which end with the largest.
  std::vector<MaskTaps> taps;   // For each level.

  // In vector loads and stores for each vector of output.
  int64_t cost() const;
};

MaskChain decompose(const Mask& mask, bool may_scan);

}  // namespace halops::tables

#endif
