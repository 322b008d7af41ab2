// Maxima of windows that are read in place, across dense channels.
#ifndef HALOPS_SCHEDULES_CPU_MORPHOLOGY_POOL_H
#define HALOPS_SCHEDULES_CPU_MORPHOLOGY_POOL_H

#include "algorithms/morphology.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

void dilate_pool(algorithms::WindowMaximum maximum, const Halide::Expr& flips_nothing, Halide::Func output,
                 const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
