// preprocess's query: where each frame, or each box of one, lands in the output.
#ifndef HALOPS_OPERATORS_PREPROCESS_QUERY_H
#define HALOPS_OPERATORS_PREPROCESS_QUERY_H

#include <array>
#include <cstdint>
#include <vector>

#include "base/layout.h"
#include "halops/shapes.h"
#include "operators/preprocess/query_frames.h"
#include "operators/preprocess/query_normalization.h"

namespace halops::glue {

// What becomes of one axis of a frame.
struct Fitted {
  int64_t start, extent;  // Of the crop.
  int64_t resized;
  int64_t before;  // Where that starts in the output. Negative if its first pixels are cropped.
};

// Images of one frame's batch that follow each other in the output.
struct Placement {
  size_t frame;
  int64_t first_image, images;
  std::array<Fitted, 2> axes;  // H, W.
};

struct PreprocessQuery {
  std::vector<Frame> frames;
  std::vector<Placement> placements;  // In the output's order.
  Normalization normalization;
  Layout layout;
  halops_shape output;
};

PreprocessQuery query_preprocess(const halops_shape* frames, int32_t count,
                                 const halops_preprocess_options& options);

// The resize of an HW image within preprocess.
halops_resize_options resize_options(const halops_preprocess_options& options, int64_t height, int64_t width);

void write_mappings(const PreprocessQuery& query, halops_mapping* mappings, int32_t count);

}  // namespace halops::glue

#endif
