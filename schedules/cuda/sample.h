// Sampling on a GPU. A thread keeps one pixel's footprint in registers.
#ifndef HALOPS_SCHEDULES_CUDA_SAMPLE_H
#define HALOPS_SCHEDULES_CUDA_SAMPLE_H

#include "algorithms/sample.h"

namespace halops::schedules::cuda {

void sample(algorithms::SampleStages stages);

// Several channels share a footprint, and there is a branch for each run-time choice that saves work.
void sample_tuned(algorithms::SampleStages stages, const Halide::Expr& is_affine,
                  const Halide::Expr& padding_mode);

void affine_grid(Halide::Func output);

}  // namespace halops::schedules::cuda

#endif
