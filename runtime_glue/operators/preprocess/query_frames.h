// The frames of preprocess, as their shapes show them.
#ifndef HALOPS_OPERATORS_PREPROCESS_QUERY_FRAMES_H
#define HALOPS_OPERATORS_PREPROCESS_QUERY_FRAMES_H

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "halops/options.h"

namespace halops::glue {

// A tensor, or the two of nv12_planes. Extents may be unknown.
struct Frame {
  std::string name;
  halops_format format;  // Unset only if the channels are unknown.
  int batch_rank;        // 1 if its tensors start with a batch axis.
  int64_t images;
  std::array<int64_t, 2> extents;  // H, W.

  bool is_nv12() const { return format == HALOPS_NV12 || format == HALOPS_NV12_PLANES; }
};

// How many tensors make a frame. Refuses a count that is no whole number of frames.
int tensors_to_frame(halops_format format, int32_t count);

std::vector<Frame> read_frames(const halops_shape* shapes, int32_t count, halops_format format);

}  // namespace halops::glue

#endif
