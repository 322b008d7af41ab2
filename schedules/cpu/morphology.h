// Tuned morphology. Each tile's padded input is staged once, so that no tap tests for the border.
#ifndef HALOPS_SCHEDULES_CPU_MORPHOLOGY_H
#define HALOPS_SCHEDULES_CPU_MORPHOLOGY_H

#include "algorithms/morphology.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// A maximum takes several cycles, so this many vectors run side by side, and share the work of finding a tap.
constexpr int kSideBySide = 4;

struct WeightedStages {
  Halide::Func padded, weights;
  algorithms::RunningMaximum maximum;
  Halide::Func output;
};

// Flat rows keep this many vectors of maxima in registers along each row.
constexpr int kVectorsToRowGroup = 2;

// c is a single element. Rows are dense, and at least a group of sums wide. `reach_x` is at most 512.
void dilate_rows(WeightedStages stages, const Halide::Expr& reach_x, const Tuning& tuning);

// Vectors run along x, which is at least a vector of sums, and the few channels are staged as planes.
void dilate_planes(WeightedStages stages, const Halide::Expr& input_x_stride, const Halide::Expr& stride_x,
                   const Tuning& tuning);

// Vectors run along c, which is at least a vector of sums. x is at least kSideBySide.
void dilate_channels(WeightedStages stages, const Halide::Expr& input_c_stride, const Halide::Expr& stride_x,
                     const Tuning& tuning);

// `results` are flat rows, from which the output picks a pixel at each `pixel_step`.
void dilate_pixels(WeightedStages stages, Halide::Func results, const Halide::Expr& pixel_step,
                   const Tuning& tuning);

// A padded plane is one flat row, and so are its `results`. It is staged by `piece`: lane, row and place in
// the row. Input rows have at least 4 elements.
void dilate_small(WeightedStages stages, Halide::Func results, const Halide::RDom& piece,
                  const Halide::Expr& input_width, const Halide::Expr& stride_x, const Tuning& tuning);

// How much of a short row moves at once.
Halide::Expr piece_of_row(const Halide::Expr& width);

// A mask's first level.
struct StagedRows {
  Halide::Func rows;
  std::vector<Halide::RVar> vectors;  // The inner loop of each update of `rows`.
  Halide::RVar chunk;                 // The loop around the last of those.
};

struct MaskShape {
  Halide::Expr reach_y, depth;
};

// Input and output rows are at least kSideBySide vectors.
void dilate_flat(algorithms::RunningMaximum maxima, StagedRows first, algorithms::FlatDilation stages,
                 Halide::Func output, const MaskShape& mask, const Tuning& tuning);
void dilate_box(algorithms::RowScans scans, StagedRows first, algorithms::FlatDilation stages,
                Halide::Func output, const Halide::Expr& strip_rows, const Tuning& tuning);

// The height of dilate_box's strips.
Halide::Expr rows_to_scan(const Halide::Expr& box_rows);

}  // namespace halops::schedules::cpu

#endif
