// What a layout's name says about the axes of a dense array.
#ifndef HALOPS_TESTS_REFERENCE_LAYOUT_H
#define HALOPS_TESTS_REFERENCE_LAYOUT_H

#include <string_view>
#include <vector>

#include "reference/array.h"

namespace halops::test {

inline bool is_spatial(char axis) { return axis == 'D' || axis == 'H' || axis == 'W'; }

inline std::string_view default_layout(size_t rank) {
  constexpr const char* kByRank[] = {"", "W", "HW", "NCW", "NCHW", "NCDHW"};
  return rank < std::size(kByRank) ? kByRank[rank] : "";
}

class Layout {
 public:
  Layout(const char* name, const Extents& shape)
      : name_(name != nullptr ? name : default_layout(shape.size())),
        shape_(shape),
        strides_(dense_strides(shape)) {}

  // An axis that the layout lacks has one index.
  int64_t extent(char axis) const { return has(axis) ? shape_[position(axis)] : 1; }
  int64_t stride(char axis) const { return has(axis) ? strides_[position(axis)] : 0; }
  bool has(char axis) const { return position(axis) != std::string_view::npos; }
  size_t position(char axis) const { return name_.find(axis); }

  // Channels are counted across their blocks.
  int64_t channels() const { return extent('C') * extent('c'); }
  int64_t plane_offset(int64_t image, int64_t channel) const {
    return image * stride('N') + channel / extent('c') * stride('C') + channel % extent('c') * stride('c');
  }

  std::vector<size_t> spatial_axes() const {
    std::vector<size_t> axes;
    for (size_t axis = 0; axis < name_.size(); ++axis) {
      if (is_spatial(name_[axis])) axes.push_back(axis);
    }
    return axes;
  }
  Extents spatial_extents() const { return spatial(shape_); }
  Extents spatial_strides() const { return spatial(strides_); }

  // The spatial entries of a list that has either only those, or one for every axis.
  template <typename T>
  std::vector<T> spatial(const std::vector<T>& list) const {
    if (list.size() != name_.size()) return list;
    std::vector<T> entries;
    for (const size_t axis : spatial_axes()) entries.push_back(list[axis]);
    return entries;
  }

  // `list`, which has an entry for every axis, with other spatial entries.
  template <typename T>
  std::vector<T> with_spatial(std::vector<T> list, const std::vector<T>& entries) const {
    auto entry = entries.begin();
    for (const size_t axis : spatial_axes()) list[axis] = *entry++;
    return list;
  }

 private:
  std::string_view name_;
  Extents shape_;
  Extents strides_;
};

inline Extents entries(const halops_ints& list) { return {list.values, list.values + list.count}; }
inline std::vector<double> entries(const halops_reals& list) {
  return {list.values, list.values + list.count};
}

}  // namespace halops::test

#endif
