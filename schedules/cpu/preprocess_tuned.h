// Tuned preprocess. A task resizes one tile, and each of its rows is then finished within the L1 cache.
#ifndef HALOPS_SCHEDULES_CPU_PREPROCESS_TUNED_H
#define HALOPS_SCHEDULES_CPU_PREPROCESS_TUNED_H

#include <vector>

#include "algorithms/preprocess.h"
#include "schedules/cpu/resize_tuned.h"

namespace halops::schedules::cpu {

// The stages before the resize, which a frame that has flat rows skips.
struct FrameRows {
  algorithms::Frame source;
  Halide::Func flattened;  // Over (x, y, n).
  Halide::Expr is_flat, is_nv12, has_dense_planes;
  Halide::Expr channels;  // Of the rows that are resized: 1, 3 or 4.
};

// The stages after it.
struct TensorRows {
  Halide::Func planes;               // Over (c, x, y, n).
  Halide::Func interleaved;          // Over (x, y, n), if `group` is 3.
  std::vector<Halide::Func> tables;  // Over x.
  Halide::Func encoded, output;      // Over (x, y, c, n), with x over the bytes of the elements.
  Halide::Expr pixels;               // In a row of the output.
  Halide::Expr group;                // The elements of a pixel in a row of the output: 1 or 3.
  Halide::Expr bytes;                // Of an element: 1, 2 or 4.
};

void preprocess_y_first(const FrameRows& frame, const algorithms::Pass& down, FilteredRows across,
                        const Halide::Func& resized, const TensorRows& tensor, const Tuning& tuning);

void preprocess_x_first(const FrameRows& frame, FilteredRows across, const algorithms::Pass& down,
                        const Spacing& rows, const Halide::Func& resized, const TensorRows& tensor,
                        const Tuning& tuning);

// A word for each pixel of the output, over (x, y, n).
struct PickedPixels {
  Halide::Func samples;  // As the frame stores them.
  Halide::Func colours;
  Halide::Expr is_flat, is_nv12;
};

constexpr int kLeastPickedPixels = 8;

// The output is over (c, x, y, n). Its rows are dense, and hold that many pixels and a vector of float32.
void preprocess_nearest(PickedPixels pixels, Halide::Func output, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
