// Tuned morphology. Each tile's padded input is staged once, so that no tap tests for the border.
#ifndef HALOPS_SCHEDULES_X86_MORPHOLOGY_H
#define HALOPS_SCHEDULES_X86_MORPHOLOGY_H

#include "algorithms/morphology.h"

namespace halops::schedules::x86 {

// A maximum takes several cycles, so this many vectors run side by side, and share the work of finding a tap.
constexpr int kSideBySide = 4;

struct WeightedStages {
  Halide::Func padded, weights;
  algorithms::RunningMaximum maximum;
  Halide::Func output;
};

// Vectors run along x, which is at least a vector of sums, and the few channels are staged as planes.
void dilate_planes(WeightedStages stages, const Halide::Expr& input_x_stride, const Halide::Expr& stride_x,
                   int vector_bytes);

// Vectors run along c, which is at least a vector of sums. x is at least kSideBySide.
void dilate_channels(WeightedStages stages, const Halide::Expr& input_c_stride, const Halide::Expr& stride_x,
                     int vector_bytes);

// A mask's first level.
struct StagedRows {
  algorithms::RunningMaximum maximum;
  Halide::Func rows;
  std::vector<Halide::RVar> vectors;  // The inner loop of each update of `rows`.
  Halide::RVar chunk;                 // The loop around the last of those.
};

struct MaskShape {
  Halide::Expr reach_y, depth;
};

// Input and output rows are at least kSideBySide vectors.
void dilate_flat(StagedRows first, algorithms::FlatDilation stages, Halide::Func output,
                 const MaskShape& mask, int vector_bytes);

}  // namespace halops::schedules::x86

#endif
