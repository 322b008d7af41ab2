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
  Halide::Func arranged;             // Over (x, y, c, n), as in the output.
  std::vector<Halide::Func> tables;  // Over x.
  Halide::Func encoded, output;      // The same, with x over the bytes of the elements.
  Halide::Expr group;                // The elements of a pixel in a row of the output: 1 or 3.
  Halide::Expr bytes;                // Of an element: 1, 2 or 4.
};

void preprocess_y_first(const FrameRows& frame, const algorithms::Pass& down, FilteredRows across,
                        const Halide::Func& resized, const TensorRows& tensor, const Tuning& tuning);

void preprocess_x_first(const FrameRows& frame, FilteredRows across, const algorithms::Pass& down,
                        const Spacing& rows, const Halide::Func& resized, const TensorRows& tensor,
                        const Tuning& tuning);

// `words` are the picked pixels of a frame that has flat rows.
void preprocess_nearest(Halide::Func words, const Halide::Expr& is_flat, const Halide::Expr& is_nv12,
                        TensorRows tensor, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
