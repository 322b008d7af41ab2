// Tuned resize. contracts/resize.h says what each kernel may assume of its buffers.
#ifndef HALOPS_SCHEDULES_CPU_RESIZE_TUNED_H
#define HALOPS_SCHEDULES_CPU_RESIZE_TUNED_H

#include "algorithms/resize.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/strips.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// The stages of a pass along x, in order.
struct FilteredRows {
  Blocks blocks;
  Columns columns;
  Rows rows;
  StripShape shape;
  Spacing spacing;
};

// How far beyond an output's own input the next tile of a strip reads.
constexpr int kColumnsAhead = 384;

void resize_y_first(algorithms::Pass down, FilteredRows across, Halide::Func output);

// `is_narrow` says whether input rows are shorter than a block.
void resize_x_first(FilteredRows across, algorithms::Pass down, Halide::Func output, const Spacing& rows,
                    const Halide::Expr& is_narrow, const Tuning& tuning);

// Nothing is transposed.
void resize_channels(algorithms::Pass down, Halide::Func between, algorithms::Pass across,
                     Halide::Func output, const Spacing& columns, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
