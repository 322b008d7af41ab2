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

void resize_y_first(const Halide::Pipeline& pipeline, algorithms::Pass down, FilteredRows across,
                    Halide::Func output);

// `spans` and `pairs` are a block's two rows, as they are stored and with neighbours side by side.
void resize_halves(Halide::Func spans, Halide::Func pairs, algorithms::Halving halving, Halide::Func output,
                   int block_width, const Tuning& tuning);

// Nothing is transposed.
void resize_channels(algorithms::Pass down, Halide::Func between, algorithms::Pass across,
                     Halide::Func output, const Spacing& columns, const Tuning& tuning);

// For two taps on each axis, and dense pixels that are a vector each.
void resize_pixels(algorithms::WindowedResize stages, const Halide::OutputImageParam& input);

}  // namespace halops::schedules::cpu

#endif
