#ifndef HALOPS_SCHEDULES_CPU_SAMPLE_H
#define HALOPS_SCHEDULES_CPU_SAMPLE_H

#include "algorithms/sample.h"

namespace halops::schedules::cpu {

// `mode` is undefined if it is a constant.
void sample(algorithms::SampleStages stages, const Halide::Expr& mode);
void affine_grid(Halide::Func output);

}  // namespace halops::schedules::cpu

#endif
