#include "base/layout.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "base/validation.h"

namespace halops::glue {
namespace {

constexpr std::array<const char*, 6> kLayoutByRank = {nullptr, "W", "HW", "NCW", "NCHW", "NCDHW"};

constexpr std::array<std::string_view, 12> kLayoutsOfOneImage = {"W",  "HW",  "DHW",  "CW",  "CHW",  "CDHW",
                                                                 "WC", "HWC", "DHWC", "CWc", "CHWc", "CDHWc"};

std::string checked_name(const char* given, const halops_shape& shape) {
  if (given == nullptr) {
    if (shape.rank < 1 || shape.rank > 5) refuse("x has rank ", shape.rank, ", expected 1 to 5, or a layout");
    return kLayoutByRank[shape.rank];
  }
  constexpr size_t kLongestQuote = 16;
  std::string name(given, strnlen(given, kLongestQuote));
  const std::string_view image = std::string_view(name).substr(name[0] == 'N' ? 1 : 0);
  if (std::find(kLayoutsOfOneImage.begin(), kLayoutsOfOneImage.end(), image) == kLayoutsOfOneImage.end()) {
    std::replace_if(
        name.begin(), name.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    refuse("layout is \"", name, "\", expected one such as NCHW, NHWC, NCDHW, NCW, NCHWc, HWC or HW");
  }
  if (static_cast<int>(name.size()) != shape.rank) {
    refuse("layout ", name, " has ", name.size(), " axes, expected ", shape.rank, " as x has shape ", shape);
  }
  return name;
}

int position_in(const std::string& name, char letter) {
  const size_t position = name.find(letter);
  return position == std::string::npos ? Layout::kAbsent : static_cast<int>(position);
}

}  // namespace

Layout::Layout(const char* name, const halops_shape& shape)
    : name_(checked_name(name, shape)), by_rank_(name == nullptr), block_position_(position_in(name_, 'c')) {
  for (int axis = 0; axis < kImageAxes; ++axis) {
    positions_[axis] = position_in(name_, "NCDHW"[axis]);
    if (axis >= kFirstSpatialAxis && positions_[axis] != kAbsent) ++spatial_rank_;
  }
}

bool Layout::is_spatial(int position) const {
  return std::find(positions_.begin() + kFirstSpatialAxis, positions_.end(), position) != positions_.end();
}

void Layout::require_spatial_rank(int least, int most) const {
  if (spatial_rank_ >= least && spatial_rank_ <= most) return;
  refuse("layout ", name_, " has ", spatial_rank_, " spatial axes, expected ", least,
         least == most ? "" : " or " + std::to_string(most), hint());
}

void Layout::require_no_block(const char* purpose) const {
  if (block_position_ != kAbsent) refuse("layout is ", name_, ", expected no channel block for ", purpose);
}

ImageExtents Layout::image_extents(const halops_shape& shape) const {
  ImageExtents extents{};
  for (int axis = 0; axis < kImageAxes; ++axis) {
    extents[axis] = positions_[axis] == kAbsent ? 1 : shape.extents[positions_[axis]];
  }
  return extents;
}

halops_shape Layout::with_image_extents(halops_shape shape, const int64_t* extents) const {
  for (int axis = 0; axis < kImageAxes; ++axis) {
    if (positions_[axis] != kAbsent) shape.extents[positions_[axis]] = extents[axis];
  }
  return shape;
}

Spatial<int64_t> Layout::sizes(const halops_ints& list, halops_shape& shape) const {
  for (int i = 0; i < list.count; ++i) check_range("sizes", list.values[i], HALOPS_UNKNOWN);
  return spatial_list("sizes", list.values, list.count, int64_t{1}, [&](int position, int64_t size) {
    int64_t& extent = shape.extents[position];
    if (extent == HALOPS_UNKNOWN) extent = size;
    if (size != HALOPS_UNKNOWN && size != extent) refuse_entry("sizes", position, size, extent);
  });
}

void Layout::refuse_count(const char* list, int count, int per_axis, bool may_lack_count) const {
  refuse(list, count == 0 ? " is missing" : " has " + std::to_string(count) + " entries", ", expected ",
         per_axis * spatial_rank_, " for the spatial axes of layout ", name_,
         rank() == spatial_rank_ ? "" : ", or " + std::to_string(per_axis * rank()) + " for all",
         may_lack_count ? kCountComesFirst : hint());
}

const char* Layout::hint() const {
  if (!by_rank_) return "";
  return rank() == 3 ? R"(; for an image, pass layout="HWC" or "CHW")"
                     : "; pass layout if the axes are others";
}

void refuse_likely_channels_last(const halops_shape& x) {
  // Feature maps such as 1,512,4,4 have a short last axis too, but the one before it is short as well.
  constexpr int64_t kMostChannels = 4;
  constexpr int64_t kLeastWidth = 16;
  constexpr std::array<const char*, 3> kLast = {"HWC", "NHWC", "NDHWC"};
  constexpr std::array<const char*, 3> kFirst = {"CHW or NCW", "NCHW", "NCDHW"};
  if (x.rank < 3 || x.rank > 5) return;
  const int64_t last = x.extents[x.rank - 1];
  if ((last == 1 || last == 3 || last == 4) && x.extents[x.rank == 3 ? 0 : 1] > kMostChannels &&
      x.extents[x.rank - 2] >= kLeastWidth) {
    refuse("x has shape ", x, " and no layout, expected layout ", kLast[x.rank - 3],
           " if its channels are last, or else ", kFirst[x.rank - 3]);
  }
}

}  // namespace halops::glue
