// Covers a mask with rectangles that lie inside it and may overlap. Plain C++.
#ifndef HALOPS_TABLES_MASK_COVER_H
#define HALOPS_TABLES_MASK_COVER_H

#include <vector>

#include "tables/mask_chain.h"

namespace halops::tables {

struct MaskRectangle {
  int32_t columns, rows;
};

// Where to put the top left corner of each size. They go from the smallest to the largest, and the smallest
// must fit wherever the mask is set.
std::vector<MaskTaps> cover_by_rectangles(const Mask& mask, const std::vector<MaskRectangle>& sizes);

}  // namespace halops::tables

#endif
