// preprocess on a GPU. Outputs are over (c, x, y, n).
#ifndef HALOPS_SCHEDULES_CUDA_PREPROCESS_H
#define HALOPS_SCHEDULES_CUDA_PREPROCESS_H

#include <Halide.h>

namespace halops::schedules::cuda {

// A thread resizes and finishes one pixel, in registers. `sum` is the last pass's.
void preprocess(const Halide::Func& sum, Halide::Func output, const Halide::Expr& is_nv12);

void preprocess_border(const Halide::Func& output);

}  // namespace halops::schedules::cuda

#endif
