// The frames of preprocess, and the colours that they hold.
#ifndef HALOPS_TESTS_REFERENCE_PREPROCESS_FRAMES_H
#define HALOPS_TESTS_REFERENCE_PREPROCESS_FRAMES_H

#include <vector>

#include "halops/options.h"
#include "reference/array.h"

namespace halops::test::reference {

struct Frame {
  size_t tensor;  // The first of the two, for nv12_planes.
  int64_t images, height, width, channels;
};

inline bool is_nv12(halops_format format) { return format == HALOPS_NV12 || format == HALOPS_NV12_PLANES; }

std::vector<Frame> frames_of(const std::vector<Extents>& tensors, halops_format format);

// A box of one image, as HWC: gray or RGB.
Array cropped(const std::vector<Array>& tensors, const Frame& frame, int64_t image, const halops_box& box,
              const halops_preprocess_options& options);

// Whether the contract fixes those bytes. Otherwise each may be 1 off.
bool has_exact_colours(const halops_preprocess_options& options);

}  // namespace halops::test::reference

#endif
