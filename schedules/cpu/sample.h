#ifndef HALOPS_SCHEDULES_CPU_SAMPLE_H
#define HALOPS_SCHEDULES_CPU_SAMPLE_H

#include "algorithms/sample.h"

namespace halops::schedules::cpu {

void sample(algorithms::SampleStages stages);
void affine_grid(Halide::Func output);

}  // namespace halops::schedules::cpu

#endif
