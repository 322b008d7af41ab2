// Where each image of preprocess's output comes from, and where it lands.
#ifndef HALOPS_TESTS_REFERENCE_PREPROCESS_GEOMETRY_H
#define HALOPS_TESTS_REFERENCE_PREPROCESS_GEOMETRY_H

#include <vector>

#include "reference/preprocess_frames.h"

namespace halops::test::reference {

// Extents are a height and a width.
struct FittedImage {
  Extents crop() const { return {box.bottom - box.top, box.right - box.left}; }

  Frame frame;
  int64_t image;  // In that frame's batch.
  halops_box box;
  Extents resized = {};
  Extents corner = {};  // Of the resized image in the output. Negative where it is cropped.
};

struct Geometry {
  Geometry(const std::vector<Extents>& tensors, const halops_preprocess_options& options);

  std::vector<FittedImage> images;
  Extents output;
};

}  // namespace halops::test::reference

#endif
