// Tuned morphology. Each tile's padded input is staged once, so that no tap tests for the border.
// contracts/morphology.h says what each kernel may assume of its buffers.
#ifndef HALOPS_SCHEDULES_CPU_MORPHOLOGY_H
#define HALOPS_SCHEDULES_CPU_MORPHOLOGY_H

#include "algorithms/morphology.h"
#include "contracts/morphology.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

using contracts::kSideBySide, contracts::kVectorsToRowGroup;

struct WeightedStages {
  Halide::Func padded, weights;
  algorithms::RunningMaximum maximum;
  Halide::Func output;
};

void dilate_rows(WeightedStages stages, const Halide::Expr& reach_x, const Tuning& tuning);

// The few channels are staged as planes.
void dilate_planes(WeightedStages stages, const Halide::Expr& input_x_stride, const Halide::Expr& stride_x,
                   const Tuning& tuning);

void dilate_channels(WeightedStages stages, const Halide::Expr& input_c_stride, const Halide::Expr& stride_x,
                     const Tuning& tuning);

// `results` are flat rows, from which the output picks a pixel at each `pixel_step`.
void dilate_pixels(WeightedStages stages, Halide::Func results, const Halide::Expr& pixel_step,
                   const Tuning& tuning);

// A padded plane is one flat row, and so are its `results`. It is staged by `piece`: lane, row and place in
// the row.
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

void dilate_flat(const Halide::Pipeline& pipeline, algorithms::RunningMaximum maxima, StagedRows first,
                 algorithms::FlatDilation stages, Halide::Func output, const MaskShape& mask,
                 const Tuning& tuning);
void dilate_box(algorithms::RowScans scans, StagedRows first, algorithms::FlatDilation stages,
                Halide::Func output, const Halide::Expr& strip_rows, const Tuning& tuning);

// The height of dilate_box's strips.
Halide::Expr rows_to_scan(const Halide::Expr& box_rows);

}  // namespace halops::schedules::cpu

#endif
