// The integer arithmetic of OpenCV's uint8 linear resize.
#ifndef HALOPS_TESTS_REFERENCE_OPENCV_BYTES_H
#define HALOPS_TESTS_REFERENCE_OPENCV_BYTES_H

#include <functional>

#include "reference/resize_axis.h"

namespace halops::test::reference {

// One channel of one image.
struct OpenCvPlane {
  std::function<int(int64_t row, int64_t column)> at;
  ResizeAxis height, width;

  int linear(int64_t row, int64_t column) const;
  // Where both scales are a half.
  int halved(int64_t row, int64_t column, int64_t channels) const;
};

}  // namespace halops::test::reference

#endif
