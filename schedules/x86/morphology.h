// Tuned morphology. Each tile's padded input is staged once, so that no tap tests for the border.
#ifndef HALOPS_SCHEDULES_X86_MORPHOLOGY_H
#define HALOPS_SCHEDULES_X86_MORPHOLOGY_H

#include "algorithms/morphology.h"

namespace halops::schedules::x86 {

// Vectors run along x, which is at least a vector of sums, and the few channels are staged as planes.
void dilate_planes(algorithms::WeightedDilation stages, Halide::Func weights, Halide::Func output,
                   const Halide::Expr& input_x_stride, const Halide::Expr& stride_x, int vector_bytes);

// Vectors run along c, which is dense and at least a vector of sums.
void dilate_channels(algorithms::WeightedDilation stages, Halide::Func weights, Halide::Func output,
                     int vector_bytes);

// `rows` is the padded input, loaded by `chunk`s. Input rows are at least a vector, and output rows four.
void dilate_flat(algorithms::FlatDilation stages, Halide::Func rows, const Halide::RDom& chunk,
                 Halide::Func output, const Halide::Expr& reach_y, int vector_bytes);

}  // namespace halops::schedules::x86

#endif
