#include "tables/mask_cover.h"

#include <algorithm>
#include <utility>

namespace halops::tables {
namespace {

class Cover {
 public:
  Cover(const Mask& mask, const std::vector<MaskRectangle>& sizes)
      : mask_(mask),
        sizes_(sizes),
        is_open_(mask.is_set),
        taps_(sizes.size()),
        counts_(static_cast<size_t>(mask.columns + 1) * (mask.rows + 1)) {
    for (int32_t y = 0; y < mask.rows; ++y) {
      for (int32_t x = 0; x < mask.columns; ++x) {
        counts_[(y + 1) * (mask.columns + 1) + x + 1] = count_before(x, y + 1) + count_before(x + 1, y) -
                                                        count_before(x, y) +
                                                        static_cast<int32_t>(is_set(x, y));
      }
    }
  }

  // A corner leaves its rectangle no choice, so corners go first and the others fill in.
  std::vector<MaskTaps> taps() && {
    for (const bool wants_corners : {true, false}) {
      for (int32_t y = 0; y < mask_.rows; ++y) {
        for (int32_t x = 0; x < mask_.columns; ++x) {
          if (is_open_[y * mask_.columns + x] != 0 && (!wants_corners || is_corner(x, y))) cover(x, y);
        }
      }
    }
    return std::move(taps_);
  }

 private:
  bool is_set(int32_t x, int32_t y) const {
    return x >= 0 && y >= 0 && x < mask_.columns && y < mask_.rows &&
           mask_.is_set[y * mask_.columns + x] != 0;
  }

  bool is_corner(int32_t x, int32_t y) const {
    return !(is_set(x - 1, y) && is_set(x + 1, y)) && !(is_set(x, y - 1) && is_set(x, y + 1));
  }

  int32_t count_before(int32_t x, int32_t y) const { return counts_[y * (mask_.columns + 1) + x]; }

  bool fits(MaskTap at, MaskRectangle size) const {
    const int32_t right = at.x + size.columns;
    const int32_t bottom = at.y + size.rows;
    return count_before(right, bottom) - count_before(at.x, bottom) - count_before(right, at.y) +
               count_before(at.x, at.y) ==
           size.columns * size.rows;
  }

  // By the largest rectangle that can, as far down and to the right as it goes.
  void cover(int32_t x, int32_t y) {
    for (size_t level = sizes_.size(); level-- > 0;) {
      const MaskRectangle size = sizes_[level];
      for (int32_t top = std::min(y, mask_.rows - size.rows); top >= std::max(y - size.rows + 1, 0); --top) {
        for (int32_t left = std::min(x, mask_.columns - size.columns);
             left >= std::max(x - size.columns + 1, 0); --left) {
          if (fits({left, top}, size)) return place({left, top}, level);
        }
      }
    }
  }

  void place(MaskTap at, size_t level) {
    taps_[level].push_back(at);
    for (int32_t y = at.y; y < at.y + sizes_[level].rows; ++y)
      std::fill_n(&is_open_[y * mask_.columns + at.x], sizes_[level].columns, 0);
  }

  const Mask& mask_;
  const std::vector<MaskRectangle>& sizes_;
  std::vector<uint8_t> is_open_;
  std::vector<MaskTaps> taps_;
  std::vector<int32_t> counts_;  // Of the set taps above and to the left of each place.
};

}  // namespace

std::vector<MaskTaps> cover_by_rectangles(const Mask& mask, const std::vector<MaskRectangle>& sizes) {
  return Cover(mask, sizes).taps();
}

}  // namespace halops::tables
