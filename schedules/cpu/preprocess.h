// preprocess's padding, with any strides.
#ifndef HALOPS_SCHEDULES_CPU_PREPROCESS_H
#define HALOPS_SCHEDULES_CPU_PREPROCESS_H

#include <Halide.h>

#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// `colour` is over c, and `output` over (c, x, y, n).
void preprocess_border(Halide::Func colour, Halide::Func output, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
