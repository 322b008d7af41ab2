// Maps a tensor's own axes to the N,C,D,H,W that formulas and plans are written in.
#ifndef HALOPS_BASE_LAYOUT_H
#define HALOPS_BASE_LAYOUT_H

#include <array>
#include <cstdint>
#include <string>

#include "base/refusal.h"
#include "base/shape_result.h"
#include "halops/options.h"

namespace halops::glue {

using ImageExtents = std::array<int64_t, kImageAxes>;

// One value for each of D, H and W.
template <typename T>
using Spatial = std::array<T, 3>;

class Layout {
 public:
  static constexpr int kAbsent = -1;

  // A null name goes by rank.
  Layout(const char* name, const halops_shape& shape);

  const std::string& name() const { return name_; }
  int rank() const { return static_cast<int>(name_.size()); }
  int spatial_rank() const { return spatial_rank_; }

  // Where the tensor has an ImageAxis, or its inner channel block, or kAbsent.
  int position(int axis) const { return positions_[axis]; }
  int block_position() const { return block_position_; }
  bool is_spatial(int position) const;

  void require_spatial_rank(int least, int most) const;
  void require_no_block(const char* purpose) const;

  ImageExtents image_extents(const halops_shape& shape) const;
  halops_shape with_image_extents(halops_shape shape, const int64_t* extents) const;

  // Reads a list with an entry for each spatial axis, or one for every axis. In the second form,
  // `check_other(position, value)` sees the rest. Axes that the layout lacks get `absent`.
  template <typename T, typename CheckOther>
  Spatial<T> spatial_list(const char* list, const T* values, int count, T absent,
                          CheckOther check_other) const {
    if (count != spatial_rank_ && count != rank()) refuse_count(list, count, 1, ends_in_zero(values, count));
    Spatial<T> result = {absent, absent, absent};
    int next = 3 - spatial_rank_;
    for (int i = 0; i < count; ++i) {
      if (count == spatial_rank_ || is_spatial(i)) {
        result[next++] = values[i];
      } else {
        check_other(i, values[i]);
      }
    }
    return result;
  }

  // The same for a list in which `neutral` changes nothing. An empty list is all neutral.
  template <typename T>
  Spatial<T> spatial_list(const char* list, const T* values, int count, T neutral) const {
    if (count == 0) return {neutral, neutral, neutral};
    return spatial_list(list, values, count, neutral, [&](int position, T value) {
      if (value != neutral) refuse_entry(list, position, value, neutral);
    });
  }

  // The same for a list of every axis's lower value, then every axis's upper one.
  template <typename List, typename T>
  std::array<Spatial<T>, 2> spatial_pairs(const char* list, const List& given, T lower, T upper) const {
    const int half = given.count / 2;
    if (given.count != 0 && given.count != 2 * spatial_rank_ && given.count != 2 * rank()) {
      refuse_count(list, given.count, 2, ends_in_zero(given.values, given.count));
    }
    return {spatial_list(list, given.values, half, lower),
            spatial_list(list, given.values + half, half, upper)};
  }

  // Reads `sizes`. A size given for an axis of `shape` whose extent is unknown becomes that extent.
  Spatial<int64_t> sizes(const halops_ints& list, halops_shape& shape) const;

 private:
  // As a list does whose first entry was taken for its count.
  template <typename T>
  static bool ends_in_zero(const T* values, int count) {
    return count > 0 && values[count - 1] == 0;
  }

  [[noreturn]] void refuse_count(const char* list, int count, int per_axis, bool may_lack_count) const;

  template <typename T>
  [[noreturn]] void refuse_entry(const char* list, int position, T given, T expected) const {
    refuse(list, " has ", given, " for axis ", name_[position], " of layout ", name_, ", expected ", expected,
           ": only spatial axes change", hint());
  }

  const char* hint() const;

  std::string name_;
  bool by_rank_;
  int spatial_rank_ = 0;
  std::array<int, kImageAxes> positions_{};
  int block_position_;
};

// What an image operator's query finds out.
struct ImageQuery {
  Layout layout;
  halops_shape output;
};

// For an input that comes without a layout. Refuses one that looks like an image with its channels last,
// which the default layout would turn into nonsense.
void refuse_likely_channels_last(const halops_shape& x);

}  // namespace halops::glue

#endif
